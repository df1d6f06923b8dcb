package anonymize

import "strings"

// commonWords is the allow-list of words in names. They describe any workload, and identify nobody.
var commonWords = strings.Fields(`
	add batch count create delete feed fetch find get head insert list load lookup open patch post put query read
	readfeed remove replace report save scan search select send set sqlquery sum update upsert view write

	all alone and at by each for from in latest max min my new newest no of old on one only own per recent rest
	sorted ten the then to top two with without

	bucket bucketed composite container copy current database design document generic hash hashed hierarchical
	hierarchy id index item key level main partition pk prefix random split suffix synthetic type

	burst busy cold hot idle normal peak phase quiet ramp sale spike steady step trace up warm warmup
	date day daily hour minute month night nightly time week year
`)

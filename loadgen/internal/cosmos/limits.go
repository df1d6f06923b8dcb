package cosmos

// Sizes count in 1024s.
const (
	KB = 1 << 10
	MB = 1 << 20
	GB = 1 << 30
)

// The service's documented limits.
const (
	MaxLevels             = 3
	MaxItemBytes          = 2 * MB
	MaxIDBytes            = 1023
	MaxKeyValueBytes      = 2048
	MaxBatchOperations    = 100
	MaxBatchBytes         = 2 * MB
	MaxPageBytes          = 4 * MB
	MaxLogicalBytes       = 20 * GB
	MaxPhysicalBytes      = 50 * GB
	MaxPartitionRU        = 10000
	ServerlessPartitionRU = 5000
	// ForbiddenInID are the characters that an id may not hold.
	ForbiddenInID = `/\`
)

// Substatus codes.
const (
	SubstatusThrottled     = 3200
	SubstatusPartitionFull = 1014
)

// ObservedSlack is how far over its share the service served in the one published experiment.
const ObservedSlack = 0.14

// ServiceProperties are added to an item by the service. An export has them, and a write does not.
var ServiceProperties = []string{"_rid", "_self", "_etag", "_attachments", "_ts", "_lsn"}

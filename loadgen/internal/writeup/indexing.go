package writeup

import (
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos/sql"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study/indexing"
)

// Queries puts a review's queries in the file's form.
func Queries(review *indexing.Review) []result.Query {
	var queries []result.Query
	for _, q := range review.Queries {
		described := result.Query{
			Operation: q.Operation.Name, Container: q.Container, Sent: q.Sent, Index: indexUse(&q),
			Results: outcome.Round(q.Results, 2), Loaded: outcome.Round(q.Loaded, 2),
			Measured: q.Operation.RU > 0,
		}
		if statement := q.Operation.Query.SQL; statement != nil {
			described.SQL = statement.Text
			described.Guess = len(statement.UnknownCost) > 0 && !described.Measured
		}
		for _, path := range q.Unindexed {
			described.Unindexed = append(described.Unindexed, string(path))
		}
		if c := q.Composite; c != nil && (c.Needed || c.Reorder) {
			described.Composite = &result.Composite{
				Paths: c.String(), Needed: c.Needed, Exists: c.Exists, Assumed: !q.Stated,
			}
		}
		queries = append(queries, described)
	}
	return queries
}

func indexUse(q *indexing.Query) result.IndexUse {
	switch {
	case q.Refusal != "" && q.Stated:
		return result.IndexRefuses
	case q.Access == sql.FullScan:
		return result.IndexScans
	case q.Residual:
		return result.IndexServesPart
	default:
		return result.IndexServes
	}
}

// addReview adds what was found of a key's indexes. review may be nil.
func addReview(key *result.Key, review *indexing.Review) {
	if review == nil {
		return
	}
	key.Queries = Queries(review)
	for _, saving := range review.Savings {
		key.IndexSavings = append(key.IndexSavings, result.IndexSaving{
			Change: result.IndexChange(saving.Change), Container: saving.Container,
			Policy: string(saving.Indexing.JSON), Share: outcome.Round(saving.Share, 4),
		})
	}
}

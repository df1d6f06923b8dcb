package result

import "slices"

// Route is how an operation reaches its data under a key.
type Route string

// The routes.
const (
	RoutePoint  Route = "point"  // it names its key value and its item
	RouteBatch  Route = "batch"  // one transactional batch
	RouteSingle Route = "single" // a query within one logical partition
	RoutePrefix Route = "prefix" // a query over a hierarchical prefix
	RouteValues Route = "values" // a query over a few key values
	RouteAll    Route = "all"    // a query at every partition
	RouteLookup Route = "lookup" // a point operation that must first find its item with a query
	RouteSplit  Route = "split"  // a batch that goes as single writes
)

var routesByWidth = []Route{
	RoutePoint, RouteBatch, RouteSingle, RoutePrefix, RouteValues, RouteAll, RouteLookup, RouteSplit,
}

// Wider returns whichever of two routes does more work.
func Wider(a, b Route) Route {
	if slices.Index(routesByWidth, a) > slices.Index(routesByWidth, b) {
		return a
	}
	return b
}

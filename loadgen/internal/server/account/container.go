package account

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/data/azcosmos"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

// hashVersion is the one that cosmos.Position follows.
const hashVersion = 2

// Container is a container, as the server describes it.
type Container struct {
	Name  string
	Offer cosmos.Offer
	// Ranges are the server's physical partitions, and RangeIDs its names for them.
	Ranges   cosmos.Ranges
	RangeIDs []string
	// New marks a container that this run created.
	New bool

	database *Database
	client   *azcosmos.ContainerClient
}

func (d *Database) container(name string, offer cosmos.Offer) *Container {
	client, _ := d.client.NewContainer(name) // fails only on an empty name
	return &Container{Name: name, Offer: offer, database: d, client: client}
}

// MismatchError says that an existing container is absent, or has another key than the one to be tried.
type MismatchError struct{ error }

// ExistingContainer checks that a container has the given key. Where the account does not show the container's
// throughput, as it does not to a data-plane role, the assumed offer holds.
func (d *Database) ExistingContainer(
	ctx context.Context, name string, paths []string, assumed cosmos.Offer,
) (*Container, error) {
	c := d.container(name, assumed)
	var read azcosmos.ContainerResponse
	err := retryTransient(ctx, func() (err error) {
		read, err = c.client.Read(ctx, nil)
		return err
	})
	wanted := fmt.Sprintf("%s (hash version %d)", strings.Join(paths, ", "), hashVersion)
	if StatusOf(err) == http.StatusNotFound {
		return nil, &MismatchError{fmt.Errorf("there is no container %s in the database %s; create it with the key %s",
			name, d.Name, wanted)}
	}
	if err != nil {
		return nil, describe("reading the container "+name, err)
	}
	key := read.ContainerProperties.PartitionKeyDefinition
	if !slices.Equal(key.Paths, paths) || key.Version != hashVersion {
		return nil, &MismatchError{fmt.Errorf("the container %s has the key %s (hash version %d), and needs %s",
			name, strings.Join(key.Paths, ", "), max(1, key.Version), wanted)}
	}
	if offer, err := c.client.ReadThroughput(ctx, nil); err == nil {
		if most, ok := offer.ThroughputProperties.AutoscaleMaxThroughput(); ok && most > 0 {
			c.Offer.Mode = cosmos.Autoscale
			c.Offer.Throughput = float64(most)
		} else if fixed, ok := offer.ThroughputProperties.ManualThroughput(); ok && fixed > 0 {
			c.Offer.Mode = cosmos.Manual
			c.Offer.Throughput = float64(fixed)
		}
	}
	return c, c.readRanges(ctx)
}

// readRanges asks the server itself, since the SDK does not pass on the ranges' ids.
func (c *Container) readRanges(ctx context.Context) error {
	var ranges []keyRange
	split := map[string]bool{}
	err := c.database.account.list(ctx, "pkranges", "dbs/"+c.database.Name+"/colls/"+c.Name, func(page *feed) {
		for _, r := range page.PartitionKeyRanges {
			ranges = append(ranges, r)
			for _, parent := range r.Parents {
				split[parent] = true
			}
		}
	})
	ranges = slices.DeleteFunc(ranges, func(r keyRange) bool { return split[r.ID] })
	slices.SortFunc(ranges, func(a, b keyRange) int { return strings.Compare(a.MinInclusive, b.MinInclusive) })
	for _, r := range ranges {
		start, bad := cosmos.ParsePosition(r.MinInclusive)
		c.Ranges = append(c.Ranges, start)
		c.RangeIDs = append(c.RangeIDs, r.ID)
		err = errors.Join(err, bad)
	}
	if err == nil && (len(ranges) == 0 || c.Ranges[0] != cosmos.Position{}) {
		err = errors.New("they do not cover the hash range")
	}
	return describe("reading the key ranges of the container "+c.Name, err)
}

package writeup

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/observed"
)

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func withShardLabel(label string, shard observed.Shard) string {
	return strings.TrimPrefix(fmt.Sprintf("%s-shard-%d-of-%d", label, shard.Index, shard.Count), "-")
}

// markShard makes a result one part of a run, with what merging needs.
func markShard(r *result.Result, l *job.Live) {
	var state bytes.Buffer
	_ = gob.NewEncoder(&state).Encode(l.Record.Snapshot()) // plain data, written to memory
	r.Shard = &result.Shard{
		Index: l.Shard.Index, Count: l.Shard.Count, Containers: checksum(fmt.Append(nil, l.Database, l.Containers)),
		State: state.Bytes(), Checksum: checksum(state.Bytes()),
	}
	r.Run.Label = withShardLabel(r.Run.Label, l.Shard)
	r.Verdict.Basis = result.BasisMeasured
	r.Note(note.OneShard.With(strconv.Itoa(l.Shard.Index), strconv.Itoa(l.Shard.Count)))
}

// ShardFile is one shard's result, and where it was read from.
type ShardFile struct {
	Path string
	*result.Result
	snapshot *observed.Snapshot
}

func (f *ShardFile) decode() error {
	switch shard := f.Shard; {
	case shard == nil:
		return errors.New("it is not the result of a run with --shard")
	case checksum(shard.State) != shard.Checksum,
		shard.Index < 0 || shard.Index >= shard.Count || shard.Count > observed.MaxShards:
		return errors.New("its shard is damaged")
	case gob.NewDecoder(bytes.NewReader(shard.State)).Decode(&f.snapshot) != nil || len(f.snapshot.Keys) != len(f.Keys):
		return fmt.Errorf("its shard cannot be read; merge it with the loadgen that wrote it, %s", f.Run.ToolVersion)
	}
	return nil
}

func checkShards(files []ShardFile) error {
	var errs []error
	first := &files[0]
	paths := make([]string, first.Shard.Count)
	for i := range files {
		file := &files[i]
		if what := file.differenceFrom(first); what != "" {
			errs = append(errs, fmt.Errorf("%s is a shard of another run than %s: they differ in %s",
				file.Path, first.Path, what))
		} else if other := paths[file.Shard.Index]; other != "" {
			errs = append(errs, fmt.Errorf("%s and %s are both shard %d", other, file.Path, file.Shard.Index))
		} else {
			paths[file.Shard.Index] = file.Path
		}
	}
	for index, path := range paths {
		if path == "" {
			errs = append(errs, fmt.Errorf("shard %d of %d is missing (they count from 0)", index, len(paths)))
		}
	}
	return errors.Join(errs...)
}

// differenceFrom names the first thing that shards of one run would share and these do not.
func (f *ShardFile) differenceFrom(other *ShardFile) string {
	differs := func(what string, of func(*ShardFile) any) string {
		if reflect.DeepEqual(of(f), of(other)) {
			return ""
		}
		return what
	}
	return cmp.Or(
		differs("the scenario", func(f *ShardFile) any { return f.Scenario.Digest }),
		differs("the seed", func(f *ShardFile) any { return f.Scenario.Seed }),
		differs("the load", func(f *ShardFile) any { return f.Scenario.Load }),
		differs("the number of shards", func(f *ShardFile) any { return f.Shard.Count }),
		differs("the start", func(f *ShardFile) any { return f.Run.StartedAt }),
		differs("the account", func(f *ShardFile) any { return f.Target.Endpoint }),
		differs("the containers", func(f *ShardFile) any { return f.Shard.Containers }),
		differs("loadgen's version", func(f *ShardFile) any { return f.Run.ToolVersion }),
		differs("the chosen key", func(f *ShardFile) any { return f.Verdict.Chosen }),
		differs("the keys", func(f *ShardFile) any {
			return list.Map(f.Keys, func(key result.Key) string { return key.Name })
		}),
		differs("the partitions, their throughput or the schedule", func(f *ShardFile) any {
			var shapes []any
			for _, key := range f.snapshot.Keys {
				shapes = append(shapes, key.Tally.Layout, key.Tally.Schedule, key.Tally.Rules)
			}
			return shapes
		}))
}

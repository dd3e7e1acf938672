package plan

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
)

// MaxShards is the maximum number of shards of a sweep.
const MaxShards = 100_000

// ShardAssignment maps each replicate to a shard. The zero value maps all replicates to shard 0.
type ShardAssignment struct {
	shards [][]int32 // by cell, then replicate; a cell that is not divided has one entry
}

// AssignShards divides the replicates among count shards. For each replicate number in turn, it visits the cells by
// decreasing cost and assigns the replicate to the shard with the lowest total cost so far. Adding replicates therefore
// reassigns none. A sweep with a target precision is divided by complete cells.
func (s *Sweep) AssignShards(count int) ShardAssignment {
	if count <= 1 {
		return ShardAssignment{}
	}
	rounds := s.Replicates.Max
	if s.Replicates.TargetRelativeSE > 0 {
		rounds = 1
	}
	assignment := ShardAssignment{make([][]int32, len(s.Cells))}
	order := make([]int, len(s.Cells))
	costs := make([]float64, len(s.Cells))
	for cell := range order {
		// Costs are rounded to 8 significant bits, because their last digits differ between CPUs.
		const mantissaScale = 1 << 8
		fraction, exponent := math.Frexp(s.Costs[cell].Seconds)
		order[cell] = cell
		costs[cell] = math.Ldexp(math.Round(fraction*mantissaScale), exponent)
		assignment.shards[cell] = make([]int32, rounds)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(costs[b], costs[a]) })
	loads := make(loadHeap, count)
	for i := range loads {
		loads[i].shard = int32(i)
	}
	for round := range rounds {
		for _, cell := range order {
			assignment.shards[cell][round] = loads[0].shard
			loads[0].cost += costs[cell]
			heap.Fix(&loads, 0)
		}
	}
	return assignment
}

// GetShard returns the shard of a replicate.
func (p ShardAssignment) GetShard(cell, replicate int) int {
	if p.shards == nil {
		return 0
	}
	return int(p.shards[cell][min(replicate, len(p.shards[cell])-1)])
}

type shardLoad struct {
	cost  float64
	shard int32
}

// loadHeap is a min-heap of fixed size, ordered by cost and then by shard index.
type loadHeap []shardLoad

func (l loadHeap) Len() int      { return len(l) }
func (l loadHeap) Swap(i, j int) { l[i], l[j] = l[j], l[i] }
func (l loadHeap) Less(i, j int) bool {
	return l[i].cost < l[j].cost || l[i].cost == l[j].cost && l[i].shard < l[j].shard
}
func (loadHeap) Push(any) {}
func (loadHeap) Pop() any { return nil }

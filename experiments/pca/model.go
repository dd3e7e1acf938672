package pca

import (
	"math"
	"sync"

	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// observation is the input of a method. It refers only to samples and solver buffers, never to the population or to a
// truth. The sample is expressed in the population's eigenbasis. That reveals nothing to the built-in methods, because
// they commute with rotations. All other methods receive the sample through a rotatedProtocol.
type observation struct {
	sample *Sample
	d      int
	batch  *sampleBatch
	lane   int // the index of sample in batch.samples
}

type draw = harness.Draw[observation, *replicateTruth]

// model implements [harness.Model] for one cell.
type model struct {
	cell       harness.Params
	population Population
	problem    bound.Problem
	protocol   rotatedProtocol
	n, d       int
	rowScales  []float64 // √(λ_j/n), the scale of row j of a factor
	cellValues sync.Map  // caches, by name, the values that depend on the cell only
	batchPool  sync.Pool // contains released *replicateBatch values
}

// prepareModel validates cell and returns its model.
func prepareModel(cell harness.Params) (harness.Model[observation, *replicateTruth, Basis], error) {
	population, err := BuildPopulation(cell)
	if err != nil {
		return nil, err
	}
	n := cell.Int("n")
	d := cell.Int("d")
	if d > n {
		return nil, harness.Invalid("d", "must be at most n = %d, but is %d: the sample has rank at most n", n, d)
	}
	spectrum, _ := buildSpectrum(cell) // BuildPopulation has validated it
	return &model{
		cell:       cell,
		population: population,
		problem:    population.Problem(n, d),
		protocol:   newRotatedProtocol(spectrum, n, d),
		n:          n,
		d:          d,
		rowScales:  population.computeRowScales(n),
	}, nil
}

// Generate draws one sample per seed, into the buffers of a released batch if one is available.
func (m *model) Generate(_ *harness.Env, seeds []harness.Seed) ([]draw, error) {
	batch, isReused := m.batchPool.Get().(*replicateBatch)
	if !isReused {
		batch = &replicateBatch{observed: new(sampleBatch), comparison: newComparison(m.population.Eigenvalues, m.d)}
	}
	batch.resetReplicates()
	observed := batch.observed
	for lane, seed := range seeds {
		if lane == len(batch.truths) {
			batch.truths = append(batch.truths, newReplicateTruth(m, batch, lane))
			observed.bases = append(observed.bases, linalg.Matrix{})
		}
		truth := batch.truths[lane]
		truth.replicateCache = replicateCache{}
		if isPerturbed(m.cell) {
			truth.sample.Factor = Matrix{}
		}
		m.population.drawInto(truth.sample, m.n, m.rowScales, seed)
		if isPerturbed(m.cell) { // every sample of a batch must have the same shape, even if the script fails on some
			truth.sample.setObservations(linalg.Matrix(truth.sample.BuildObservations(1)))
		}
		observed.samples = append(observed.samples, truth.sample)
		batch.draws = append(batch.draws, draw{
			Observation: observation{sample: truth.sample, d: m.d, batch: observed, lane: lane},
			Truth:       truth,
		})
	}
	return batch.draws, nil
}

// Release makes the batch of draws available to a later call of Generate.
func (m *model) Release(draws []draw) { m.batchPool.Put(draws[0].Truth.batch) }

// Score sets each requested metric that applies to the replicate. It returns an error if a solver fails.
func (m *model) Score(env *harness.Env, replicate draw, basis Basis, scores *harness.Scores) error {
	truth := replicate.Truth
	truth.threads = env.Threads
	truth.comparison.measureBasis(linalg.Matrix(basis), env.Threads)
	requested := truth.batch.findMetrics(scores.Metrics)
	for i := range requested {
		value, applies := requested[i].compute(truth)
		if truth.err != nil {
			return truth.err
		}
		if applies {
			scores.Set(requested[i].Name, value)
		}
	}
	return nil
}

// getCellValue returns formula(m), which depends on the cell only and is cached under name. The second result reports
// whether the value is finite; a metric applies only in that case.
func (m *model) getCellValue(name string, formula func(m *model) float64) (float64, bool) {
	cached, found := m.cellValues.Load(name)
	if !found {
		cached = formula(m)
		m.cellValues.Store(name, cached)
	}
	value := cached.(float64)
	return value, isFinite(value)
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

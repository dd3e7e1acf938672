package fit

import (
	"cmp"
	"math"
	"sync/atomic"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

const (
	// The default number of bootstrap replicates is bootstrapPairBudget divided by the number of pairs that one fit
	// scans, clamped to [minBootstrapCount, maxBootstrapCount].
	bootstrapPairBudget = 1e8
	minBootstrapCount   = 8
	maxBootstrapCount   = 100
	// A fit scans about basePairsPerNode + pairsPerEdge·edges/n pairs for each of n nodes, and at most n.
	basePairsPerNode = 512
	pairsPerEdge     = 64
	// maxNodesForParallelReplicates is the largest node count for which each thread fits a separate replicate. Larger
	// graphs are fitted one at a time on all threads, which uses less memory.
	maxNodesForParallelReplicates = 2000
	// bandQuantile is the upper quantile of a two-sided 95% interval.
	bandQuantile = 0.975
)

// Band is a pointwise 95% confidence band around a curve. Low and High are nil if no band was computed.
type Band struct {
	Low  []float64 `json:"low,omitempty"`
	High []float64 `json:"high,omitempty"`
}

// chooseBootstrapCount returns Options.Bootstrap if it is set, and otherwise the default for the size of the graph.
func (j *job) chooseBootstrapCount() int {
	if j.Bootstrap != nil {
		return *j.Bootstrap
	}
	n := float64(j.graph.GetSize())
	pairsPerFit := n * min(n, basePairsPerNode+pairsPerEdge*float64(j.graph.GetEdgeCount())/n)
	return int(min(max(bootstrapPairBudget/pairsPerFit, minBootstrapCount), maxBootstrapCount))
}

// runBootstrap sets the bands of the envelope and of the latitude by a parametric bootstrap: it samples graphs from the
// fitted model, and applies the same method to each.
func (j *job) runBootstrap() error {
	r := j.result
	r.BootstrapCount = j.chooseBootstrapCount()
	fittedModel, err := j.buildFittedModel()
	if err != nil || r.BootstrapCount == 0 {
		return err
	}
	workerCount, threadsPerFit := j.Threads, 1
	if j.graph.GetSize() > maxNodesForParallelReplicates {
		workerCount, threadsPerFit = 1, j.Threads
	}
	var (
		envelopes      = make([][]float64, r.BootstrapCount)
		latitudes      = make([][]float64, r.BootstrapCount)
		errs           = make([]error, r.BootstrapCount)
		completedCount atomic.Int64
	)
	parallel.RunTasks(workerCount, r.BootstrapCount, func(worker, b int) {
		if worker == 0 {
			progress := (1 - bootstrapProgress) * float64(completedCount.Load()) / float64(r.BootstrapCount)
			j.reportProgress(bootstrapProgress+progress, "bootstrap")
		}
		seed := j.Seed.Derive("bootstrap").At(b)
		g, _ := fittedModel.Sample(seed, threadsPerFit)
		replicate, err := j.applyMethod(g, seed.Derive("fit"), threadsPerFit)
		errs[b] = err
		if err == nil {
			envelopes[b] = harmonics.TabulateFunction(harmonics.ClipToUnitInterval(replicate.Envelope), r.Envelope.T)
			latitudes[b] = harmonics.TabulateFunction(replicate.Latitude, r.Latitude.R)
		}
		completedCount.Add(1)
	})
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	r.Envelope.Band = newBand(r.Envelope.P, envelopes, 1)
	r.Latitude.Band = newBand(r.Latitude.Density, latitudes, math.Inf(1))
	return nil
}

// newBand returns the band curve[k] ± q·RMS(replicates[·][k] − curve[k]), clamped to [0, upperLimit]. The replicates are
// estimates of curve, so the root mean square includes their bias as well as their variance. q is the quantile of
// Student's t distribution with len(replicates) degrees of freedom.
func newBand(curve []float64, replicates [][]float64, upperLimit float64) Band {
	band := Band{Low: make([]float64, len(curve)), High: make([]float64, len(curve))}
	quantile := distuv.StudentsT{Sigma: 1, Nu: float64(len(replicates))}.Quantile(bandQuantile)
	for k, y := range curve {
		sumOfSquares := 0.0
		for _, replicate := range replicates {
			sumOfSquares += (replicate[k] - y) * (replicate[k] - y)
		}
		halfWidth := quantile * math.Sqrt(sumOfSquares/float64(len(replicates)))
		band.Low[k] = max(y-halfWidth, 0)
		band.High[k] = min(y+halfWidth, upperLimit)
	}
	return band
}

package fit

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/holdout"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
)

const (
	// minHeldOutCount is the number of held-out edges, and of held-out non-edges, that determines the number of folds.
	minHeldOutCount = 500
	// criticalZ is the number of standard errors that a significant gain must exceed. It includes a margin for the
	// dependence between the folds, whose training graphs have most of their edges in common.
	criticalZ = 2.5
	// degreePseudocount is added to the numbers of edges and of non-edges of a node, so that its odds are positive and
	// finite.
	degreePseudocount = 0.01
)

// PredictorScore holds the accuracy of one model on the held-out pairs, averaged over the folds.
type PredictorScore struct {
	LogLoss float64 `json:"log_loss"` // in nats per pair
	AUC     float64 `json:"auc"`
}

// addFold adds the contribution of score, from one of foldCount folds, to the means in p.
func (p *PredictorScore) addFold(score holdout.Score, foldCount int) {
	p.LogLoss += score.LogLoss / float64(foldCount)
	p.AUC += score.AUC / float64(foldCount)
}

// Gain is the paired difference of the log losses of two models, averaged over the folds. Value is positive if the first
// model is more accurate.
type Gain struct {
	Value         float64 `json:"value"`
	StandardError float64 `json:"se"`
}

// addFold adds the contribution of the gain of a over b on split, one of foldCount folds, to g.
func (g *Gain) addFold(split *holdout.Split, a, b holdout.Score, foldCount int) {
	gain, standardError := split.ComputeLogLossGain(a, b)
	g.Value += gain / float64(foldCount)
	g.StandardError = math.Hypot(g.StandardError, standardError/float64(foldCount))
}

func (g *Gain) isSignificantlyPositive() bool { return g.Value > criticalZ*g.StandardError }

func (g *Gain) isSignificantlyNegative() bool { return -g.Value > criticalZ*g.StandardError }

// Prediction compares the fitted model on held-out pairs with two baselines that have no geometry: a model that uses
// only the degrees, and a constant edge probability.
type Prediction struct {
	FoldCount        int `json:"folds"`
	HeldOutEdgeCount int `json:"hidden_edges"` // the number of scored edges in all folds

	Model    PredictorScore `json:"model"`
	Degrees  PredictorScore `json:"degrees_only"`
	Constant PredictorScore `json:"constant"`

	ModelOverConstant   Gain `json:"model_over_constant"`
	ModelOverDegrees    Gain `json:"model_over_degrees"`
	DegreesOverConstant Gain `json:"degrees_over_constant"`
}

// runCrossValidation holds out 10% of the pairs in each fold, fits the model and the baselines to the other pairs, and
// scores them on the held-out pairs.
func (j *job) runCrossValidation() (*Prediction, error) {
	p := &Prediction{FoldCount: holdout.ComputeFoldCount(j.graph, minHeldOutCount)}
	seed := j.Seed.Derive("check")
	for fold := range p.FoldCount {
		split := holdout.NewFold(j.graph, holdout.DefaultFraction, fold, seed, j.Threads)
		density := float64(split.Training.GetEdgeCount()) / model.CountPairs(j.graph.GetSize())
		constantScore := split.ScorePredictions(func(_, _ int) float64 { return density })
		degreeScore := split.ScorePredictions(newDegreePredictor(split.Training))
		modelScore := constantScore
		if j.hasPoints() && density > 0 {
			foldEstimate, err := j.applyMethod(split.Training, seed.Derive("fit").At(fold), j.Threads)
			if err != nil {
				return nil, err
			}
			modelScore = split.ScorePredictions(holdout.NewPairPredictor(foldEstimate.NewEdgeProbabilityFunc(1)))
		}
		p.HeldOutEdgeCount += len(split.Edges)
		p.Model.addFold(modelScore, p.FoldCount)
		p.Degrees.addFold(degreeScore, p.FoldCount)
		p.Constant.addFold(constantScore, p.FoldCount)
		p.ModelOverConstant.addFold(split, modelScore, constantScore, p.FoldCount)
		p.ModelOverDegrees.addFold(split, modelScore, degreeScore, p.FoldCount)
		p.DegreesOverConstant.addFold(split, degreeScore, constantScore, p.FoldCount)
	}
	return p, nil
}

// newDegreePredictor returns the edge probabilities of a Chung–Lu model of g, in which the probability of the pair (i, j)
// is approximately the edge density times the degrees of i and j, each relative to the mean degree. The degrees are
// shrunk towards their mean by the fraction of their variance that is binomial noise. The product is applied to the
// odds, so that the probability is less than 1.
func newDegreePredictor(g model.Graph) func(i, j int) float64 {
	density := float64(g.GetEdgeCount()) / model.CountPairs(g.GetSize())
	degrees := listDegrees(g)
	mean, variance := stat.MeanVariance(degrees, nil)
	if variance == 0 {
		return func(_, _ int) float64 { return density }
	}
	signalFraction := max(1-mean*(1-density)/variance, 0)
	pairsPerNode := float64(g.GetSize()) - (1 - 2*degreePseudocount)
	odds := make([]float64, len(degrees))
	for i, degree := range degrees {
		probability := (mean + signalFraction*(degree-mean) + degreePseudocount) / pairsPerNode
		odds[i] = probability / (1 - probability)
	}
	return func(i, j int) float64 { return 1 / (1 + density/(1-density)/(odds[i]*odds[j])) }
}

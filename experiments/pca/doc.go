// Package pca simulates principal component analysis (PCA), and measures its excess risk as in Reiß and Wahl,
// "Non-asymptotic upper bounds for the reconstruction error of PCA".
//
// All matrices are expressed in the population's eigenbasis, so the population covariance is Σ = diag(λ), with
// λ_1 ≥ … ≥ λ_p. A [Population] draws a [Sample] of n observations, the rows of X, whose covariance is S = XᵀX/n,
// without centring. A method estimates from the sample a [Basis] of the range of a projector P̂ of rank d.
// [Population.Compare] measures P̂ against the projector P onto the first d axes. ⟨A, B⟩ denotes tr(AᵀB).
//
// [NewExperiment] returns the experiment for the harness, and [NewMethodKind] adds a method to it. Package bound
// evaluates the paper's bounds. [AnalyseTable] applies PCA to observed data, whose population is unknown.
package pca

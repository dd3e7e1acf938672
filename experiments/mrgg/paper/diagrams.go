package paper

import (
	"fmt"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// buildDiagrams returns Figures 1 and 3 of De Castro and Duchemin.
func buildDiagrams() []chart.Chart {
	return []chart.Chart{buildGraphicalModel(), buildMethodOverview()}
}

// buildGraphicalModel returns Figure 1: three steps of the Markov chain of latent points, and the edges that are
// observed with each new node.
func buildGraphicalModel() chart.Chart {
	// Lengths are in points.
	const diameter, step, left = 30, 82, 82
	const jumpsY, pointsY, edgesY = 150, 95, 30
	diagram := &chart.Diagram{Width: 380, Height: 170}
	addCircle := func(id, label string, x, y float64, observed bool) {
		diagram.Nodes = append(diagram.Nodes, chart.Node{
			ID: id, Label: label, X: x, Y: y, Width: diameter, Height: diameter, Shape: chart.Circle, Shaded: observed,
		})
	}
	addArrow := func(from, to string) {
		diagram.Arrows = append(diagram.Arrows, chart.Arrow{From: from, To: to})
	}
	for k := 1; k <= 3; k++ {
		x := left + step*float64(k-1)*1.25
		point, previousPoint := fmt.Sprint("X", k), fmt.Sprint("X", k-1)
		addCircle(point, fmt.Sprintf("X_{%d}", k), x, pointsY, false)
		if k > 1 {
			direction, distance := fmt.Sprint("Y", k), fmt.Sprint("r", k)
			addCircle(direction, fmt.Sprintf("Y_{%d}", k), x-0.55*step, jumpsY, false)
			addCircle(distance, fmt.Sprintf("r_{%d}", k), x, jumpsY, false)
			addArrow(previousPoint, point)
			addArrow(previousPoint, direction)
			addArrow(direction, point)
			addArrow(distance, point)
		}
	}
	for index, pair := range [][2]int{{2, 1}, {3, 1}, {3, 2}} {
		id := fmt.Sprint("A", index)
		addCircle(id, fmt.Sprintf("A_{%d,%d}", pair[0], pair[1]), left+1.25*step*(0.3+0.7*float64(index)), edgesY, true)
		addArrow(fmt.Sprint("X", pair[0]), id)
		addArrow(fmt.Sprint("X", pair[1]), id)
	}
	diagram.Nodes = append(diagram.Nodes,
		chart.Node{ID: "more", Label: "…", X: 360, Y: pointsY, Width: 20, Height: 20},
		chart.Node{Label: "jumps", X: 26, Y: jumpsY}, chart.Node{Label: "latent\npoints", X: 26, Y: pointsY},
		chart.Node{Label: "observed\nedges", X: 26, Y: edgesY})
	addArrow("X3", "more")
	return chart.Chart{
		Name: "mrgg-1", Title: "Graphical model of a Markov random geometric graph", Diagram: diagram,
		Notes: []string{
			"X_{k} = r_{k} X_{k−1} + (1 − r_{k}^{2})^{1/2} Y_{k}, where r_{k} has the latitude density and the unit vector Y_{k} is uniform, " +
				"orthogonal to X_{k−1}. The edge A_{i,j} is present with probability p(⟨X_{i}, X_{j}⟩).",
		},
		Caption: "Figure 1 of De Castro and Duchemin, drawn from the model's definition. Each latent point on the sphere is a jump from " +
			"the last, with direction Y_{k} and inner product r_{k}. Only the shaded edges are observed.",
	}
}

// buildMethodOverview returns Figure 3: the convergence of the spectrum, the two quantities whose recovery it
// guarantees, and the algorithm for each.
func buildMethodOverview() chart.Chart {
	const topY, bottomY = 82, 28
	newBox := func(id, label string, x, y, width, height float64, shaded bool) chart.Node {
		return chart.Node{ID: id, Label: label, X: x, Y: y, Width: width, Height: height, Shape: chart.Box, Shaded: shaded}
	}
	return chart.Chart{
		Name: "mrgg-3", Title: "Recovering the envelope and the latitude",
		Caption: "Figure 3 of De Castro and Duchemin. One result on the spectrum of the adjacency matrix underlies both estimators.",
		Diagram: &chart.Diagram{
			Width: 420, Height: 130,
			Nodes: []chart.Node{
				{Label: "Fundamental result", X: 62, Y: 118},
				{Label: "Guarantees the recovery of", X: 215, Y: 118},
				{Label: "Algorithm", X: 362, Y: 118},
				newBox("spectrum", "The spectrum of\nT̂_{n} = A/n converges\nunder the Markov\ndynamic (Section 2.1)",
					62, (topY+bottomY)/2, 112, 64, true),
				newBox("envelope", "the envelope p\n(equation 5)", 215, topY, 116, 40, false),
				newBox("distances", "the latent distances r_{i}\n(equation 9)", 215, bottomY, 116, 40, false),
				newBox("scchei", "SCCHEi\nclusters eigenvalues", 362, topY, 104, 40, false),
				newBox("heic", "HEiC\npicks d eigenvectors", 362, bottomY, 104, 40, false),
			},
			Arrows: []chart.Arrow{
				{From: "spectrum", To: "envelope"}, {From: "spectrum", To: "distances"},
				{From: "envelope", To: "scchei", Bidirectional: true}, {From: "distances", To: "heic", Bidirectional: true},
			},
		},
	}
}

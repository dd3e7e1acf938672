package model_test

import (
	"fmt"

	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
)

func ExampleNewGraph() {
	g, _ := model.NewGraph(4, [][2]int32{{0, 1}, {1, 0}, {2, 1}, {3, 3}})
	fmt.Println(g.GetEdgeCount(), g.AppendNeighbours(nil, 1))
	_, err := model.NewGraph(4, [][2]int32{{0, 4}})
	fmt.Println(err)
	// Output:
	// 2 [0 2]
	// edges[0] is [0 4], but the nodes are numbered from 0 to 3
}

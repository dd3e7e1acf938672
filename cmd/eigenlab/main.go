// Eigenlab runs reproducible experiments on Markov random geometric graphs and on the excess risk of PCA.
package main

import (
	"github.com/eigenlab/eigenlab/cli"
	mrggpaper "github.com/eigenlab/eigenlab/experiments/mrgg/paper"
	pcapaper "github.com/eigenlab/eigenlab/experiments/pca/paper"
)

func main() { cli.Main(mrggpaper.NewPaper(), pcapaper.NewPaper()) }

package bound

// RiskEstimate describes the projection onto a table's first D principal directions. It assumes that the rows are
// independent and identically distributed.
type RiskEstimate struct {
	D int `json:"d"`
	// Explained is the fraction of the table's variance that the projection retains.
	Explained float64 `json:"explained"`
	// ReconstructionError is the mean squared distance of the table's rows from their projections.
	ReconstructionError float64 `json:"reconstruction_error"`
	// ExcessRisk estimates the population reconstruction error of these directions minus that of the optimal ones.
	ExcessRisk float64 `json:"excess_risk"`
	// Resolved reports whether the gaps λ_j − λ_k, for j ≤ D < k, are large enough at this row count for ExcessRisk to
	// be reliable. If it is false, Interval and RequiredRowCount are nil.
	Resolved bool `json:"resolved"`
	// HasDependentRows reports whether consecutive rows are too correlated for the estimate. Resolved is then false.
	HasDependentRows bool `json:"dependent_rows"`
	// Interval contains the excess risk of this table's directions with probability 0.9.
	Interval *[2]float64 `json:"interval"`
	Target   float64     `json:"target"`
	// RequiredRowCount is the row count n at which the expected excess risk is Target.
	RequiredRowCount *float64     `json:"rows_needed"`
	Bounds           []Evaluation `json:"bounds"`
}

// Evaluation is the value of one of Reiß and Wahl's bounds on the expected excess risk. It substitutes the table's
// eigenvalues for those of the population, and uses the constants of Gaussian data with C3 = 7.
type Evaluation struct {
	Name           string   `json:"name"`
	Value          *float64 `json:"value"` // nil if infinite
	Condition      string   `json:"condition,omitempty"`
	ConditionHolds bool     `json:"condition_holds"`
	MinRowCount    *float64 `json:"condition_rows,omitempty"` // the minimum n that satisfies Condition, or nil
}

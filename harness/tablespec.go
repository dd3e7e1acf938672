package harness

// TableSpec is one entry of a config's `tables`: a pivot table of one metric.
type TableSpec struct {
	Name      string           `doc:"File name, without an extension."                                json:"name"`
	Metric    string           `doc:"The metric in the entries."                                      json:"metric"`
	Statistic string           `doc:"Shown instead of the mean, such as median or rms."               json:"statistic,omitempty"`
	Rows      []string         `doc:"The keys of the rows; by default, all others that vary."         json:"rows,omitempty"`
	Columns   []string         `doc:"The keys of the columns; by default, method."                    json:"columns,omitempty"`
	Where     map[string]Value `doc:"Selects the cells, or the method, with these values."            json:"where,omitempty"`
	Title     string           `doc:"Shown above the table in the report, and as a comment in LaTeX." json:"title,omitempty"`
}

// ValueSpec is one entry of a config's `values`: a number that a manuscript quotes.
type ValueSpec struct {
	Name      string           `doc:"The argument of \\result and \\resultse."          json:"name"`
	Metric    string           `doc:"The metric that is quoted."                        json:"metric"`
	Statistic string           `doc:"Quoted instead of the mean, such as median or rms." json:"statistic,omitempty"`
	Where     map[string]Value `doc:"Selects one cell and one method."                  json:"where,omitempty"`
}

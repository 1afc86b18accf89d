package wire

// Operations on the ledger of spending.
var (
	ReportUsage = op[UsageQuery, UsageReport]("usage.report", OwnerOnly, "Sum what was spent over a range of days, by any dimensions.")
	ExportUsage = op[UsageQuery, Export]("usage.export", OwnerOnly, "Write the rows of usage.report as CSV, in one piece.")
)

// Dimension is something that spending can be grouped by.
type Dimension string

// The dimensions.
const (
	PerDay      Dimension = "day"
	PerMonth    Dimension = "month"
	PerProject  Dimension = "project"
	PerHarness  Dimension = "harness"
	PerSource   Dimension = "source"
	PerModel    Dimension = "model"
	PerThread   Dimension = "thread"
	PerSchedule Dimension = "schedule"
)

// Dimensions lists them all.
var Dimensions = []Dimension{PerDay, PerMonth, PerProject, PerHarness, PerSource, PerModel, PerThread, PerSchedule}

// IsTime reports whether a dimension's values are dates, which have an order of their own.
func (d Dimension) IsTime() bool { return d == PerDay || d == PerMonth }

// UsageQuery asks for a report.
type UsageQuery struct {
	By    []Dimension `json:"by,omitempty" enum:"day,month,project,harness,source,model,thread,schedule" maxItems:"8" doc:"By default, day."`
	Since string      `json:"since,omitempty" maxLength:"100" doc:"The first day: 2027-01-04, 2027-01, today, yesterday, month, last-month, 7d, 4w, 12mo or all. By default, 30d."`
	Until string      `json:"until,omitempty" maxLength:"100" doc:"The last day, in the same forms. A month means its last day. By default, the latest."`
	Sort  Measure     `json:"sort,omitempty" enum:"usd,tokens,turns" doc:"What makes one row larger than another. By default, usd."`
	Top   int         `json:"top,omitempty" minimum:"0" maximum:"1000" doc:"Keep this many of each dimension's largest values, and sum the rest as one. Dates are all kept."`
}

// UsageReport is what was spent over a range of days.
type UsageReport struct {
	By    []Dimension `json:"by" enum:"day,month,project,harness,source,model,thread,schedule"`
	Since string      `json:"since" format:"date"`
	Until string      `json:"until" format:"date" doc:"Included."`
	Rows  []UsageRow  `json:"rows" doc:"By date, then the largest first. A group that spent nothing has no row."`
	Total UsageSum    `json:"total"`
	Note  string      `json:"note,omitempty" doc:"Says so if some tokens came with no price."`
}

// UsageRow is what one group spent.
type UsageRow struct {
	Group map[Dimension]UsageKey `json:"group" doc:"Its value in each dimension of the report."`
	UsageSum
}

// UsageKey is one value of a dimension.
type UsageKey struct {
	ID     string `json:"id" doc:"A date, a name or an id. Empty for none, as with a turn outside any project."`
	Label  string `json:"label"`
	Gone   bool   `json:"gone,omitempty" doc:"The project, thread or schedule has been deleted."`
	Others bool   `json:"others,omitempty" doc:"It stands for all the values past top."`
}

// UsageSum is Spent with its tokens told apart.
type UsageSum struct {
	Spent
	Input  int64 `json:"input" doc:"The cached tokens included."`
	Cached int64 `json:"cached"`
	Output int64 `json:"output"`
}

package wire

// GetForecast is the conflict forecast.
var GetForecast = op[ForecastQuery, Forecast]("forecast.get", OwnerOnly, "Try to merge each live thread's work, committed or not, with its base and with the other threads of its repository. The repository is only read.")

// MaxClashFiles is how many files a Clash names.
const MaxClashFiles = 100

// ForecastQuery narrows a forecast.
type ForecastQuery struct {
	Thread string `json:"thread,omitempty" doc:"An id, a unique prefix of one, or a title. The default is every live thread."`
	Lazy   bool   `json:"lazy,omitempty" doc:"For polling. A folder is not scanned again within 5 seconds, or within a minute if its threads have not worked since."`
}

// Forecast is what would conflict if the work were merged now.
type Forecast struct {
	Conflicts []Clash     `json:"conflicts" nullable:"false" doc:"A conflict between two threads is listed for each of them."`
	Unchecked []Unchecked `json:"unchecked" nullable:"false"`
}

// Clash is a merge that would stop on conflicts. It is with another thread or with a base.
type Clash struct {
	Thread    string   `json:"thread"`
	Title     string   `json:"title"`
	With      string   `json:"with,omitempty" doc:"The other thread's id. Of several in one folder, the most recently active."`
	WithTitle string   `json:"withTitle,omitempty"`
	Base      string   `json:"base,omitempty" doc:"The branch that the thread will land on."`
	Files     []string `json:"files" nullable:"false" doc:"The first 100, from the top of the repository."`
	Count     int      `json:"count" doc:"How many files in all."`
}

// Unchecked is a thread that may have conflicts which the forecast could not look for.
type Unchecked struct {
	Thread string `json:"thread"`
	Title  string `json:"title"`
	Reason string `json:"reason"`
}

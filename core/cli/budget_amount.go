package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// amount is a flag that takes a number, or none.
type amount struct {
	what  string
	whole bool
	most  float64

	value *float64
	none  bool
}

func amountFlag(command *cobra.Command, name, what string, whole bool, most float64) *amount {
	flag := &amount{what: what, whole: whole, most: most}
	command.Flags().Var(flag, name, what)
	return flag
}

func (*amount) String() string { return "" }
func (*amount) Type() string   { return "number" }

func (f *amount) Set(text string) error {
	text = strings.ToLower(strings.TrimSpace(text))
	if f.value, f.none = nil, text == "none"; f.none {
		return nil
	}
	if !f.whole {
		text = strings.TrimPrefix(text, "$")
	} else if digits, thousands := strings.CutSuffix(text, "k"); thousands {
		text = digits + "e3"
	} else if digits, millions := strings.CutSuffix(text, "m"); millions {
		text = digits + "e6"
	}
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsNaN(number) || math.Signbit(number) || f.whole && number != math.Trunc(number):
		return fmt.Errorf("give the number of %s", f.what)
	case number > f.most:
		return fmt.Errorf("the most is %.0f", f.most)
	}
	f.value = &number
	return nil
}

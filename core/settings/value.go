package settings

import (
	"errors"
	"fmt"
	"time"

	"osmia/core/wire"
)

// These types check a value while it is decoded, which is when its line is known.
type (
	duration struct{ value time.Duration }
	mode     struct{ value wire.Mode }
	word     struct{ value string }
)

func (d *duration) UnmarshalText(text []byte) error {
	value, err := time.ParseDuration(string(text))
	if err != nil || value <= 0 {
		return fmt.Errorf(`%q is not a length of time such as "10m" or "1h30m"`, text)
	}
	d.value = value
	return nil
}

func (m *mode) UnmarshalText(text []byte) error {
	switch value := wire.Mode(text); value {
	case wire.ModeAsk, wire.ModeEdits, wire.ModeFull:
		m.value = value
		return nil
	default:
		return fmt.Errorf(`%q is not "ask", "edits" or "full"`, text)
	}
}

func (w *word) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return errors.New("the value is empty")
	}
	w.value = string(text)
	return nil
}

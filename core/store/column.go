package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
)

// Strings is a column that holds a JSON array.
type Strings []string

// Scan implements sql.Scanner.
func (s *Strings) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		return fmt.Errorf("reading a list from a %T", value)
	}
	return json.Unmarshal([]byte(text), s)
}

// Value implements driver.Valuer.
func (s Strings) Value() (driver.Value, error) {
	text, err := json.Marshal(append([]string{}, s...))
	return string(text), err
}

// Optional is a reference to a row, or NULL when id is empty.
func Optional(id string) sql.NullString { return sql.NullString{String: id, Valid: id != ""} }

// Encode is the JSON of plain data, for a BLOB column.
func Encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// Decode reads what Encode wrote. An empty column is the zero value.
func Decode[T any](data []byte) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

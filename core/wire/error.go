package wire

import (
	"errors"
	"fmt"
	"net/http"
)

// Code is the kind of a refusal or failure.
type Code string

// The codes of an Error.
const (
	Invalid      Code = "invalid"
	Unauthorized Code = "unauthorized"
	Forbidden    Code = "forbidden"
	NotFound     Code = "not-found"
	Conflict     Code = "conflict"
	TooLarge     Code = "too-large"
	TooMany      Code = "too-many"
	DiskFull     Code = "disk-full"
	Unavailable  Code = "unavailable"
	// Unreachable is for a service behind the daemon. Unavailable is for the daemon, which clients wait for.
	Unreachable Code = "unreachable"
	Internal    Code = "internal"
)

// Error is the body of every failed call.
type Error struct {
	Code    Code   `json:"code" enum:"invalid,unauthorized,forbidden,not-found,conflict,too-large,too-many,disk-full,unavailable,unreachable,internal"`
	Message string `json:"message" doc:"The cause and the fix, for a person to read."`
}

// Errorf makes an Error.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Is reports whether err is an Error with that code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

func (e *Error) Error() string { return e.Message }

// GetStatus is the HTTP status that goes with the code.
func (e *Error) GetStatus() int {
	switch e.Code {
	case Invalid:
		return http.StatusBadRequest
	case Unauthorized:
		return http.StatusUnauthorized
	case Forbidden:
		return http.StatusForbidden
	case NotFound:
		return http.StatusNotFound
	case Conflict:
		return http.StatusConflict
	case TooLarge:
		return http.StatusRequestEntityTooLarge
	case TooMany:
		return http.StatusTooManyRequests
	case DiskFull:
		return http.StatusInsufficientStorage
	case Unavailable:
		return http.StatusServiceUnavailable
	case Unreachable:
		return http.StatusBadGateway
	default:
		return http.StatusInternalServerError
	}
}

package main

import "net/http"

// policy lets the page load its own files and reach the daemon, whose port is not known until it
// has started. Inline styles are allowed because xterm.js writes style elements.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; " +
	"img-src 'self' data:; font-src 'self' data:; connect-src http://127.0.0.1:* ws://127.0.0.1:*; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func confine(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		next.ServeHTTP(w, r)
	})
}

// Package contract holds the one suite that every driver must pass, on its real
// CLI and through a real daemon. A clause for an ability runs if the driver declares it.
package contract

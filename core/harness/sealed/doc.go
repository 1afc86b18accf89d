// Package sealed holds only tests. On each real CLI they prove what a reviewer can and cannot do, and what a
// launch that withholds the user's extensions, or distrusts its folder, leaves out. Each extension leaves a marker.
package sealed

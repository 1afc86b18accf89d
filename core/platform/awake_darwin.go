package platform

func inhibitor() []string { return []string{"caffeinate", "-i"} }

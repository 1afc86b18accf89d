package platform

func inhibitor() []string {
	return []string{"systemd-inhibit", "--what=idle", "--mode=block", "--who=Osmia", "--why=An agent is working"}
}

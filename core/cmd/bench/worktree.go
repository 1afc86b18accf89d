package main

var worktreeBenchmarks []benchmark

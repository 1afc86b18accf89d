package main

var rewindBenchmarks []benchmark

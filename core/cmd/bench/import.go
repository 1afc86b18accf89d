package main

var importBenchmarks []benchmark

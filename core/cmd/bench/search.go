package main

var searchBenchmarks []benchmark

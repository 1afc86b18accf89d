package main

var changesBenchmarks []benchmark

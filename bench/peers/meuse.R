# Kriges ln zinc on the Meuse grid by gstat, for the worker that times it.
#
#	Rscript meuse.R SITES.csv GRID.csv SILL RANGE NUGGET
#
# Each line of input gets one in reply. "run" kriges, and "result" gives the last
# run's predictions and then their variances.

args <- commandArgs(trailingOnly = TRUE)
stopifnot(length(args) == 5)
values <- as.numeric(args[3:5])

read_points <- function(path) {
  table <- read.csv(path)
  sp::coordinates(table) <- ~ x + y
  table
}
sites <- read_points(args[1])
grid <- read_points(args[2])
model <- gstat::vgm(values[1], "Sph", values[2], values[3])

requests <- file("stdin", "r")
while (length(request <- readLines(requests, 1)) > 0) {
  if (request == "run") {
    result <- gstat::krige(log(zinc) ~ 1, sites, grid, model, debug.level = 0)
    cat("\n")
  } else {
    cat(sprintf("%.17g", c(result$var1.pred, result$var1.var)), "\n")
  }
  flush(stdout())
}

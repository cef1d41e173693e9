# Times ordinary kriging by gstat from the 150 nearest rows, under an exponential
# variogram, which is krige's matern12. Both tables have a header, two inputs and y.
#
#	Rscript gstat.R TRAIN.csv TEST.csv VARIANCE LENGTH1 LENGTH2 NOISE_VAR

args <- commandArgs(trailingOnly = TRUE)
stopifnot(length(args) == 6)
values <- as.numeric(args[3:6])

# gstat finds neighbours by plain distance, so the inputs are divided by their lengths.
read_scaled <- function(path) {
  table <- read.csv(path)
  data.frame(a = table[[1]] / values[2], b = table[[2]] / values[3], y = table[[3]])
}
train <- read_scaled(args[1])
test <- read_scaled(args[2])

model <- gstat::vgm(values[1], "Exp", 1, values[4])
spent <- system.time(
  result <- gstat::krige(y ~ 1, ~ a + b, train, test, model = model, nmax = 150, debug.level = 0)
)
cat(sprintf(
  "gstat %s: %d points in %.1f s (%.1f s of CPU), RMSE %.3f\n", packageVersion("gstat"), nrow(test),
  spent[["elapsed"]], spent[["user.self"]] + spent[["sys.self"]], sqrt(mean((result$var1.pred - test$y)^2))
))

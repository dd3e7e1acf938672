# Confidence intervals for a binomial proportion. The exact coverage of an interval is the sum of dbinom(x, n, p) over the
# counts x whose interval contains p.
z <- qnorm(0.975)

generate_data <- function(n, p) list(observation = rbinom(1, n, p), truth = p)

estimate_wald <- function(x, n) x / n + c(-1, 1) * z * sqrt(x * (n - x) / n^3)

estimate_wilson <- function(x, n) (x + z^2 / 2 + c(-1, 1) * z * sqrt(x * (n - x) / n + z^2 / 4)) / (n + z^2)

estimate_agresti_coull <- function(x, n) estimate_wald(x + z^2 / 2, n + z^2)

estimate_clopper_pearson <- function(x, n) qbeta(c(0.025, 0.975), c(x, x + 1), c(n - x + 1, n - x))

compute_metrics <- function(estimate, truth) {
  c(coverage = estimate[1] <= truth && truth <= estimate[2], width = estimate[2] - estimate[1])
}

title: Intervals for a binomial proportion, checked by simulation
citation: Brown, Cai and DasGupta, Interval estimation for a binomial proportion
version: Statistical Science 16(2), 2001

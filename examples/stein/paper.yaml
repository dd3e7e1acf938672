title: Stein's paradox, checked by simulation
citation: James and Stein, Estimation with quadratic loss
version: Proceedings of the Fourth Berkeley Symposium, 1961

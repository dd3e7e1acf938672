# An example envelope estimator for eigenlab.

# Embed the nodes on the sphere in R^d, and average adjacency over bin_count bins of the inner product.
estimate_envelope <- function(adjacency, d, bin_count) {
  vectors <- eigen(adjacency, symmetric = TRUE)$vectors[, 1 + seq_len(d)]
  positions <- vectors / pmax(sqrt(rowSums(vectors^2)), 1e-12)
  pairs <- upper.tri(adjacency)
  bin_edges <- seq(-1, 1, length.out = bin_count + 1)
  bin_index <- factor(findInterval(tcrossprod(positions)[pairs], bin_edges, all.inside = TRUE), seq_len(bin_count))
  list(t = (bin_edges[-1] + bin_edges[-(bin_count + 1)]) / 2, positions = positions,
       envelope = as.vector(tapply(adjacency[pairs], bin_index, mean, default = 0)))
}

options(warn = 1)  # print each warning at once, so that it is attributed to its replicate
requests <- file("stdin", "r")
while (length(line <- readLines(requests, 1))) {  # one request for each graph
  request <- jsonlite::fromJSON(line)
  set.seed(request$seed)
  bytes <- readBin(request$adjacency, "raw", file.size(request$adjacency))  # .npy: a header, then n * n bytes
  adjacency <- matrix(as.numeric(tail(bytes, request$n^2)), request$n)
  response <- estimate_envelope(adjacency, request$d, c(request$params$bins, 20)[1])  # 20 bins by default
  response$envelope <- response$envelope / request$sparsity
  jsonlite::write_json(response, request$answer, digits = NA)
  cat("EIGENLAB_DONE\n")
  flush(stdout())
}

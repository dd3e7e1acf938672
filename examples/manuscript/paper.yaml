title: Two spectral methods, compared by simulation
citation: An example manuscript
version: draft 1
figures:
  - name: main
    caption: Errors of spectral estimates, in a graph model (top) and in PCA (bottom).
    width: 17cm
    columns: 2
    notes_in_caption: true
    parts: [graphs/envelope, graphs/latitude, components/rate, components/tails]

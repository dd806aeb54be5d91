-- What the sweep's results must be read with.
SELECT caveat FROM ({sweep_caveats}) WHERE {in_sweep};

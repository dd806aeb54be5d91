-- Whether the baseline and the run are compared by the regions that their programs measured.
(EXISTS (SELECT 1 FROM region_totals WHERE run_id = :baseline) AND EXISTS (SELECT 1 FROM region_totals WHERE run_id = :run))

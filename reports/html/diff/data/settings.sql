-- The keys in which the two models differ.
SELECT key, a.value AS before, b.value AS after FROM run_parameters a JOIN run_parameters b USING (key)
WHERE a.run_id = :baseline AND b.run_id = :run AND a.value <> b.value AND key NOT GLOB 'model.*';

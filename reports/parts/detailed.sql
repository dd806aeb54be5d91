-- Those of {launches} for which the run kept each SM's and channel's counters.
SELECT * FROM ({launches}) k WHERE EXISTS (SELECT 1 FROM kernel_sms s WHERE (s.run_id, s.kernel_id) = (:run, k.kernel_id))

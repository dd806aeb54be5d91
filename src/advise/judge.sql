-- Marks which of a run's trials are advice. A change must save more than the noise; a clock must be the one of least
-- energy; and a change to a whole kernel must save more than the same change at its best single place.
WITH ranked AS (
    SELECT run_id, trial_id,
           CASE WHEN change = 'clock'
                THEN energy_saved_percent > noise_percent AND joules_saved = max(joules_saved) OVER alike
                ELSE (time_saved_percent > noise_percent
                      OR energy_saved_percent > noise_percent AND time_saved_percent > -noise_percent)
                     AND (pc IS NOT NULL OR coalesce(time_saved_percent - noise_percent
                          > max(time_saved_percent) FILTER (WHERE pc IS NOT NULL) OVER alike, 1))
           END AS helps
    FROM advice_trials WHERE run_id = %lld WINDOW alike AS (PARTITION BY code_id, change)
)
UPDATE advice_trials SET helps = 1 WHERE (run_id, trial_id) IN (SELECT run_id, trial_id FROM ranked WHERE helps);

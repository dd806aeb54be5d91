-- The name of each code of the run and its baseline. Where either has overloads, the name has its parameters.
SELECT run_id, code_id,
       iif(name IN (SELECT name FROM codes WHERE run_id IN (:baseline, :run) GROUP BY run_id, name
                    HAVING min(signature) < max(signature)), signature, name) AS name
FROM codes WHERE run_id IN (:baseline, :run)

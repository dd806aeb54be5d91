-- The run's instructions, or those of --kernel's code. Each has its file and line, from --listing or else from the
-- trace, and the cycles that other instructions waited for it. Of two columns with one name, the first counts.
SELECT name, coalesce(listing.line, nullif(source_line, 0)) AS line, coalesce(listing.file, source_codes.file, i.file) AS file,
       coalesce(listing.instruction, opcode) AS instruction, coalesce(caused_cycles, 0) AS caused_cycles, i.*
FROM instructions i CROSS JOIN codes USING (run_id, code_id)
     LEFT JOIN listing USING (code_id, instruction_id)
     LEFT JOIN source_codes USING (code_id)
     LEFT JOIN (SELECT code_id, waited_id AS instruction_id, sum(cycles) AS caused_cycles
                FROM waits WHERE run_id = :run GROUP BY 1, 2) USING (code_id, instruction_id)
WHERE run_id = :run AND (:kernel IS NULL OR code_id = (SELECT code_id FROM kernels WHERE run_id = :run AND kernel_id = :kernel))

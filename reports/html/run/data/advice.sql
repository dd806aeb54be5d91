-- The changes that helped when `advise` tried them.
SELECT code_id, description, options, pc, source_line, opcode, time_saved_percent, energy_saved_percent, program_saved_percent,
       seconds_saved
FROM advice WHERE run_id = :run;

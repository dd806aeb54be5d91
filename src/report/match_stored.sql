-- A trace that was made from machine code has given the run each instruction's text and file.
INSERT OR IGNORE INTO listing
SELECT code_id, instruction_id, file, nullif(source_line, 0), disassembly
FROM instructions WHERE run_id = :run AND disassembly NOT NULL;

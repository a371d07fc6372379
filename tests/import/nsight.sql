-- Ten steps as Nsight Systems exports them, with the columns that streamscope reads: a kernel in
-- stream 13, one in stream 14 that waits for it, a blocking download of 4 bytes, and host work.
-- The process is 77 and its thread 78. Times are in nanoseconds.
CREATE TABLE META_DATA_EXPORT (name TEXT, value TEXT);
CREATE TABLE TARGET_INFO_SYSTEM_ENV (name TEXT, value TEXT);
INSERT INTO TARGET_INFO_SYSTEM_ENV VALUES ('DeviceEnvironment', 'TOKEN=private-words');
CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT);
INSERT INTO StringIds VALUES (1, 'cudaLaunchKernel_v7000'), (2, 'cudaEventRecord_v3020'),
  (3, 'cudaStreamWaitEvent_v3020'), (4, 'cudaMemcpy_v3020'), (5, 'relax(float *)'), (6, 'residual(float *)'),
  (7, 'cuLaunchKernel'), (8, 'cudaStreamQuery_v3020'), (9, '/home/private-words/solver');
CREATE TABLE ThreadNames (nameId INTEGER, globalTid INTEGER);
INSERT INTO ThreadNames VALUES (9, (77 << 24) + 78);
CREATE TABLE TARGET_INFO_GPU (id INTEGER, name TEXT, uuid TEXT, cuDevice INTEGER, smCount INTEGER);
INSERT INTO TARGET_INFO_GPU VALUES (0, 'Another card', 'private-words', 1, 20), (1, 'The card', 'private-words', 0, 34);
CREATE TABLE TARGET_INFO_CUDA_CONTEXT_INFO (nullStreamId INTEGER, processId INTEGER);
INSERT INTO TARGET_INFO_CUDA_CONTEXT_INFO VALUES (7, 77);
CREATE TABLE TARGET_INFO_CUDA_STREAM (streamId INTEGER, processId INTEGER, priority INTEGER, flag INTEGER);
INSERT INTO TARGET_INFO_CUDA_STREAM VALUES (13, 77, 0, 1), (14, 77, 4294967291, 1);

CREATE TEMP TABLE steps AS
  WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 9)
  SELECT n * 3000000 - 5000 AS t, 10 * n AS id, (1 << 48) + (77 << 24) AS process FROM numbers;

CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start INTEGER, end INTEGER, globalTid INTEGER,
  correlationId INTEGER, nameId INTEGER, returnValue INTEGER);
INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME
  SELECT t + column1, t + column2, process + 78, id + column3, column4, 0 FROM steps,
  (VALUES (0, 5000, 1, 1), (1000, 4000, 1, 7), (6000, 7000, 2, 2), (8000, 9000, 3, 3), (10000, 15000, 4, 1),
          (16000, 2020000, 5, 4));

CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start INTEGER, end INTEGER, deviceId INTEGER, streamId INTEGER,
  correlationId INTEGER, globalPid INTEGER, demangledName INTEGER, gridX INTEGER, blockX INTEGER);
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL
  SELECT t + column1, t + column2, 0, column3, id + column4, process, column5, 4096, 256 FROM steps,
  (VALUES (8000, 1508000, 13, 1, 5), (1510000, 2010000, 14, 4, 6));

CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start INTEGER, end INTEGER, deviceId INTEGER, streamId INTEGER,
  correlationId INTEGER, globalPid INTEGER, bytes INTEGER, copyKind INTEGER, srcKind INTEGER, dstKind INTEGER);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY SELECT t + 2012000, t + 2014000, 0, 7, id + 5, process, 4, 2, 2, 0 FROM steps;

CREATE TABLE CUPTI_ACTIVITY_KIND_CUDA_EVENT (deviceId INTEGER, streamId INTEGER, correlationId INTEGER,
  globalPid INTEGER, eventId INTEGER);
INSERT INTO CUPTI_ACTIVITY_KIND_CUDA_EVENT SELECT 0, 13, id + 2, process, 1 FROM steps;

CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION (deviceId INTEGER, streamId INTEGER, correlationId INTEGER,
  globalPid INTEGER, eventId INTEGER);
INSERT INTO CUPTI_ACTIVITY_KIND_SYNCHRONIZATION SELECT 0, 14, id + 3, process, 1 FROM steps;

CREATE TABLE NVTX_EVENTS (start INTEGER, end INTEGER, text TEXT, globalTid INTEGER, textId INTEGER);
INSERT INTO NVTX_EVENTS SELECT t, t + 2500000, 'iteration', process + 78, NULL FROM steps;
INSERT INTO NVTX_EVENTS VALUES (0, NULL, 'a mark', (77 << 24) + 78, NULL);

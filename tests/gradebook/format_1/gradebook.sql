-- A synthetic class, as mlgrade 0.1.0 stored it. Never edit or regenerate this file.
PRAGMA application_id = 1296844610;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE adjustment (
    assignment INTEGER NOT NULL REFERENCES assignment, number INTEGER NOT NULL,
    body TEXT NOT NULL, undone_at TEXT, PRIMARY KEY (assignment, number));
INSERT INTO "adjustment" VALUES(1,1,'{"number":1,"student":"4105","kind":"submitted","reason":"The time in the LMS","topic":"","item":"","value":0.0,"time":"2026-03-05T09:30:00-05:00","attempt":4,"made_at":"2026-12-25T12:44:39.076492Z"}',NULL);
INSERT INTO "adjustment" VALUES(1,2,'{"number":2,"student":"4105","kind":"item","reason":"Nearly","topic":"first","item":"large","value":0.5,"time":null,"attempt":4,"made_at":"2026-12-25T12:44:40.139864Z"}',NULL);
INSERT INTO "adjustment" VALUES(1,3,'{"number":3,"student":"4101","kind":"add","reason":"Mistaken","topic":"","item":"","value":5.0,"time":null,"attempt":7,"made_at":"2026-12-25T12:44:41.067916Z"}','2026-12-25T12:44:41.677023+00:00');
INSERT INTO "adjustment" VALUES(1,4,'{"number":4,"student":"4107","kind":"omit","reason":"Dropped","topic":"","item":"","value":0.0,"time":null,"attempt":6,"made_at":"2026-12-25T12:44:42.276656Z"}',NULL);
INSERT INTO "adjustment" VALUES(1,5,'{"number":5,"student":"4102","kind":"add","reason":"Found a slip","topic":"","item":"","value":2.0,"time":null,"attempt":2,"made_at":"2026-12-25T12:44:42.690647Z"}',NULL);
CREATE TABLE assignment (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
    settings TEXT NOT NULL, last_run TEXT NOT NULL, revision TEXT NOT NULL);
INSERT INTO "assignment" VALUES(1,'.','{"name":"Homework 1","topics":["first","second"],"weights":{"first":40.0,"second":60.0},"deadline":"2026-03-02T23:59:00","zone":"America/New_York","lms_zone":"","grace_minutes":5,"penalty":{"percent":10.0,"per":"day"},"penalty_cap":100.0,"flagged_days":1,"missing_is_zero":false,"day_first":null,"roster":{"entries":[{"id":"4101","name":"A, Student","lms_id":"4101","sis_id":"","username":"student-a","email":"","participant_id":"","submitted_at":null,"line":3},{"id":"4102","name":"B, Student","lms_id":"4102","sis_id":"","username":"student-b","email":"","participant_id":"","submitted_at":null,"line":4},{"id":"4103","name":"C, Student","lms_id":"4103","sis_id":"","username":"student-c","email":"","participant_id":"","submitted_at":null,"line":5},{"id":"4104","name":"D, Student","lms_id":"4104","sis_id":"","username":"student-d","email":"","participant_id":"","submitted_at":null,"line":6},{"id":"4105","name":"E, Student","lms_id":"4105","sis_id":"","username":"student-e","email":"","participant_id":"","submitted_at":null,"line":7},{"id":"4106","name":"F, Student","lms_id":"4106","sis_id":"","username":"student-f","email":"","participant_id":"","submitted_at":null,"line":8},{"id":"4107","name":"G, Student","lms_id":"4107","sis_id":"","username":"student-g","email":"","participant_id":"","submitted_at":null,"line":9}],"notices":[]},"roster_file":{"path":"/synthetic/canvas.csv","digest":"fdcac7b76c958ab97520dee526733691","read_at":"2026-12-25T12:44:25.031210Z"},"extensions":[{"student":"4102","deadline":"2026-03-05T17:00:00-05:00","extra":null,"reason":"","assignment":"","line":2},{"student":"Student E","deadline":null,"extra":"P2D","reason":"","assignment":"","line":3}],"extensions_file":{"path":"/synthetic/extensions.csv","digest":"9181351e758a2ae7c935161c3246fd91","read_at":"2026-12-25T12:44:25.032953Z"}}','{"course":"/synthetic","source":"/synthetic/two.zip","topics":["first","second"],"synthetic":false,"marked":"56f6988c82e76397c7ad383315201ed4"}','532cbb55531df8ac71a7fafe');
CREATE TABLE attempt (
    id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL REFERENCES assignment,
    student TEXT NOT NULL, aliases TEXT NOT NULL, layout TEXT NOT NULL, name TEXT NOT NULL,
    submitted_at TEXT, late INTEGER NOT NULL, serial INTEGER, source TEXT NOT NULL,
    rank INTEGER NOT NULL, notices TEXT NOT NULL, recorded_at TEXT NOT NULL);
INSERT INTO "attempt" VALUES(1,1,'4101','[]','canvas','astudent',NULL,0,1,'/synthetic/one.zip',1,'[]','2026-12-25T12:44:25.751659Z');
INSERT INTO "attempt" VALUES(2,1,'4102','[]','canvas','bstudent',NULL,1,2,'/synthetic/one.zip',1,'[]','2026-12-25T12:44:25.751916Z');
INSERT INTO "attempt" VALUES(3,1,'4103','[]','canvas','cstudent',NULL,0,3,'/synthetic/one.zip',1,'[]','2026-12-25T12:44:25.751989Z');
INSERT INTO "attempt" VALUES(4,1,'4105','[]','canvas','estudent',NULL,1,4,'/synthetic/one.zip',1,'[]','2026-12-25T12:44:25.752081Z');
INSERT INTO "attempt" VALUES(5,1,'4106','[]','canvas','fstudent',NULL,1,5,'/synthetic/one.zip',1,'[]','2026-12-25T12:44:25.752134Z');
INSERT INTO "attempt" VALUES(6,1,'4107','[]','canvas','gstudent',NULL,0,6,'/synthetic/one.zip',1,'[]','2026-12-25T12:44:25.752182Z');
INSERT INTO "attempt" VALUES(7,1,'4101','[]','canvas','astudent',NULL,1,9,'/synthetic/two.zip',2,'[]','2026-12-25T12:44:34.633442Z');
CREATE TABLE decision (
    id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL REFERENCES assignment,
    body TEXT NOT NULL);
INSERT INTO "decision" VALUES(1,1,'{"key":{"topic":"second","item":"half","prompt":"What is half of 9?","text":"four and a half?!"},"share":1.0,"reason":"Right, in words","made_at":"2026-12-25T12:44:37.066659Z"}');
CREATE TABLE download (
    assignment INTEGER NOT NULL REFERENCES assignment, source TEXT NOT NULL,
    notices TEXT NOT NULL, PRIMARY KEY (assignment, source));
INSERT INTO "download" VALUES(1,'/synthetic/one.zip','[{"kind":"unplaced","student":null,"message":"`stray.txt` was not graded: it belongs to no student."}]');
INSERT INTO "download" VALUES(1,'/synthetic/two.zip','[{"kind":"unplaced","student":null,"message":"`stray.txt` was not graded: it belongs to no student."}]');
CREATE TABLE item (
    id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL REFERENCES assignment,
    body TEXT NOT NULL);
INSERT INTO "item" VALUES(1,1,'{"topic":"first","id":"small","kind":"code","function":"double","status":"passed","score":1.0,"max_score":1.0,"mistake":null,"message":"","title":"Doubling works on a small number.","hidden":false,"advice":"","mistake_title":"","hint":"","traceback":"","output":"","prompt":"","answer":"","lines":[],"chosen":[],"explanation":"","signature":""}');
INSERT INTO "item" VALUES(2,1,'{"topic":"first","id":"large","kind":"code","function":"double","status":"failed","score":0.0,"max_score":3.0,"mistake":null,"message":"The result is 15241630849, where 246914 is expected.\nLast call: double(x=123457)","title":"Doubling works on a large number.","hidden":true,"advice":"","mistake_title":"","hint":"","traceback":"","output":"","prompt":"","answer":"","lines":[],"chosen":[],"explanation":"","signature":"f70ffb427e625766"}');
INSERT INTO "item" VALUES(3,1,'{"topic":"second","id":"small","kind":"code","function":"double","status":"passed","score":1.0,"max_score":1.0,"mistake":null,"message":"","title":"Doubling works on a small number.","hidden":false,"advice":"","mistake_title":"","hint":"","traceback":"","output":"","prompt":"","answer":"","lines":[],"chosen":[],"explanation":"","signature":""}');
INSERT INTO "item" VALUES(4,1,'{"topic":"second","id":"large","kind":"code","function":"double","status":"passed","score":3.0,"max_score":3.0,"mistake":null,"message":"","title":"Doubling works on a large number.","hidden":true,"advice":"","mistake_title":"","hint":"","traceback":"","output":"","prompt":"","answer":"","lines":[],"chosen":[],"explanation":"","signature":""}');
INSERT INTO "item" VALUES(5,1,'{"topic":"second","id":"half","kind":"quiz","function":null,"status":"passed","score":2.0,"max_score":2.0,"mistake":null,"message":"","title":"A half","hidden":true,"advice":"","mistake_title":"","hint":"","traceback":"","output":"","prompt":"What is half of 9?","answer":"4.5","lines":[{"text":"4.5","latex":"4.5","status":"read","message":""}],"chosen":[],"explanation":"Twice 4.5 is 9.","signature":"6585cffb97b74160"}');
INSERT INTO "item" VALUES(6,1,'{"topic":"first","id":"large","kind":"code","function":"double","status":"passed","score":3.0,"max_score":3.0,"mistake":null,"message":"","title":"Doubling works on a large number.","hidden":true,"advice":"","mistake_title":"","hint":"","traceback":"","output":"","prompt":"","answer":"","lines":[],"chosen":[],"explanation":"","signature":""}');
INSERT INTO "item" VALUES(7,1,'{"topic":"second","id":"half","kind":"quiz","function":null,"status":"needs_review","score":0.0,"max_score":2.0,"mistake":null,"message":"This could not be read. Your instructor will look at it; it has not been marked wrong. `?` has no meaning here. Remove it.\nfour and a half?!\n               ^","title":"A half","hidden":true,"advice":"","mistake_title":"","hint":"","traceback":"","output":"","prompt":"What is half of 9?","answer":"four and a half?!","lines":[{"text":"four and a half?!","latex":"","status":"unreadable","message":"`?` has no meaning here. Remove it.\nfour and a half?!\n               ^"}],"chosen":[],"explanation":"Twice 4.5 is 9.","signature":"a6c733f80ed02482"}');
INSERT INTO "item" VALUES(8,1,'{"topic":"second","id":"half","kind":"quiz","function":null,"status":"failed","score":0.0,"max_score":2.0,"mistake":null,"message":"That is not the right value, within 0.5%.","title":"A half","hidden":true,"advice":"","mistake_title":"","hint":"","traceback":"","output":"","prompt":"What is half of 9?","answer":"4","lines":[{"text":"4","latex":"4","status":"read","message":""}],"chosen":[],"explanation":"Twice 4.5 is 9.","signature":"f31dfeb6f106f52c"}');
INSERT INTO "item" VALUES(9,1,'{"topic":"second","id":"half","kind":"quiz","function":null,"status":"needs_review","score":0.0,"max_score":2.0,"mistake":null,"message":"This could not be read. Your instructor will look at it; it has not been marked wrong. `?` has no meaning here. Remove it.\nsee sheet?!\n         ^","title":"A half","hidden":true,"advice":"","mistake_title":"","hint":"","traceback":"","output":"","prompt":"What is half of 9?","answer":"see sheet?!","lines":[{"text":"see sheet?!","latex":"","status":"unreadable","message":"`?` has no meaning here. Remove it.\nsee sheet?!\n         ^"}],"chosen":[],"explanation":"Twice 4.5 is 9.","signature":"38c378cd5aa87a6c"}');
CREATE TABLE move (
    id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL REFERENCES assignment,
    body TEXT NOT NULL);
INSERT INTO "move" VALUES(1,1,'{"student":"4101","topic":"first","before":1.0,"after":4.0,"cause":"new work","items":["large"],"made_at":"2026-12-25T12:44:34.684375Z"}');
CREATE TABLE part (
    attempt INTEGER NOT NULL REFERENCES attempt, topic TEXT NOT NULL,
    work TEXT REFERENCES work, withheld INTEGER NOT NULL,
    marks TEXT, stale INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (attempt, topic));
INSERT INTO "part" VALUES(1,'first','ae2085b317873d019ae51ac54a97df54',0,'{"items":[1,2],"warnings":[],"isolation":"confined"}',1);
INSERT INTO "part" VALUES(1,'second','c8858add7bdff97d78f347db90f00139',0,'{"items":[3,4,5],"warnings":[],"isolation":"confined"}',1);
INSERT INTO "part" VALUES(2,'first','ad4a5a655d865df365d7fe75f9c33608',0,'{"items":[1,6],"warnings":[],"isolation":"confined"}',0);
INSERT INTO "part" VALUES(2,'second','c8858add7bdff97d78f347db90f00139',0,'{"items":[3,4,5],"warnings":[],"isolation":"confined"}',0);
INSERT INTO "part" VALUES(3,'first','ad4a5a655d865df365d7fe75f9c33608',0,'{"items":[1,6],"warnings":[],"isolation":"confined"}',0);
INSERT INTO "part" VALUES(3,'second','7495740e78cdd6aee9fad1e0e262de2e',0,'{"items":[3,4,7],"warnings":[],"isolation":"confined"}',0);
INSERT INTO "part" VALUES(4,'first','ae2085b317873d019ae51ac54a97df54',0,'{"items":[1,2],"warnings":[],"isolation":"confined"}',0);
INSERT INTO "part" VALUES(4,'second','635beb07485d1655cd8c7471b34f51af',0,'{"items":[3,4,8],"warnings":[],"isolation":"confined"}',0);
INSERT INTO "part" VALUES(5,'first','ad4a5a655d865df365d7fe75f9c33608',0,'{"items":[1,6],"warnings":[],"isolation":"confined"}',0);
INSERT INTO "part" VALUES(5,'second','943571103c3daf6110076b0e637f036a',0,'{"items":[3,4,9],"warnings":[],"isolation":"confined"}',0);
INSERT INTO "part" VALUES(6,'first','ad4a5a655d865df365d7fe75f9c33608',0,'{"items":[1,6],"warnings":[],"isolation":"confined"}',0);
INSERT INTO "part" VALUES(6,'second','c8858add7bdff97d78f347db90f00139',0,'{"items":[3,4,5],"warnings":[],"isolation":"confined"}',0);
INSERT INTO "part" VALUES(7,'first','ad4a5a655d865df365d7fe75f9c33608',0,'{"items":[1,6],"warnings":[],"isolation":"confined"}',0);
INSERT INTO "part" VALUES(7,'second','c8858add7bdff97d78f347db90f00139',0,'{"items":[3,4,5],"warnings":[],"isolation":"confined"}',0);
CREATE TABLE work (digest TEXT PRIMARY KEY, files TEXT NOT NULL);
INSERT INTO "work" VALUES('ae2085b317873d019ae51ac54a97df54','{"first.py":"def double(x):\n    return x * x\n"}');
INSERT INTO "work" VALUES('c8858add7bdff97d78f347db90f00139','{"second.md":"```answer half\n4.5\n```\n","second.py":"def double(x):\n    return 2 * x\n"}');
INSERT INTO "work" VALUES('ad4a5a655d865df365d7fe75f9c33608','{"first.py":"def double(x):\n    return 2 * x\n"}');
INSERT INTO "work" VALUES('7495740e78cdd6aee9fad1e0e262de2e','{"second.md":"```answer half\nfour and a half?!\n```\n","second.py":"def double(x):\n    return 2 * x\n"}');
INSERT INTO "work" VALUES('635beb07485d1655cd8c7471b34f51af','{"second.md":"```answer half\n4\n```\n","second.py":"def double(x):\n    return 2 * x\n"}');
INSERT INTO "work" VALUES('943571103c3daf6110076b0e637f036a','{"second.md":"```answer half\nsee sheet?!\n```\n","second.py":"def double(x):\n    return 2 * x\n"}');
COMMIT;

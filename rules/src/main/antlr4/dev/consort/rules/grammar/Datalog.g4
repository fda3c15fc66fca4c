// The rule language. A few tokens decide every choice, so SLL prediction is exact, and a file is
// read one statement at a time.
grammar Datalog;

statement
    : (declaration | assertion | distrust | decision | key | preference | share | peer | clause) '.'
    ;

// A fact or a pattern on the command line.
pattern : row '.'? EOF ;
// A view's name can be any text.
row : (reference | TEXT) '(' (argument (',' argument)*)? ')' ;

declaration : kind=('source' | 'relation') name (open='(' (column (',' column)*)? ')')? location? detail* ;
column : name ':' type ('at' TEXT)? ;
type : name (TEXT labels? | ('precision' | 'varying')? size? zone?) array? ;
size : '(' INTEGER (',' INTEGER)? ')' ;
zone : ('with' | 'without') 'time' 'zone' ;
labels : '(' TEXT (',' TEXT)* ')' ;
array : '[' ']' ;
location : 'from' table='table'? TEXT ;
detail : 'with' '(' option (',' option)* ')' | 'by' name ;
option : name '=' value=(TEXT | INTEGER | 'true' | 'false') ;

assertion : 'assert' 'empty' reference ;

distrust : 'distrust' (atom | subject=reference) (kind=('from' | 'via') ground=reference conditions?)? ;
conditions : 'if' body ;
decision : verdict=('accept' | 'reject') row attribution? ;
attribution
    : 'by' author=TEXT ('at' time=TEXT)? ('because' reason=TEXT)?
    | 'at' time=TEXT ('because' reason=TEXT)?
    | 'because' reason=TEXT
    ;
key : 'key' reference '(' name (',' name)* ')' ;
preference : 'prefer' (ranking ('for' reference)? | 'for' reference) ;
ranking : name ('>' name)* ;

share : 'share' rows='rows'? reference ;
peer : 'peer' name ;

clause : ('[' name ']')? (existentials? atom (',' atom)* | equality) (':-' body)? ;
equality : variable '=' expression ;
body : alternative (';' alternative)* ;
alternative : premise (',' premise)* ;
existentials : 'exists' variable (',' variable)* ':' ;
atom : reference '(' (argument (',' argument)*)? ')' ;
argument : (name ':')? expression ;

// Whether f(X) reads a relation or calls a function is for the checker to say, and so is whether
// brackets hold one value, a list of them, or premises.
premise : expression ('in' expression)? ;

expression
    : value=(TEXT | INTEGER | FRACTION | 'true' | 'false' | 'null')        # constant
    | '_'                                                                  # wildcard
    | atom                                                                 # call
    | variable                                                             # use
    | '(' body ')'                                                         # group
    | operator='-' expression                                              # prefix
    | expression operator=('*' | '/' | '%') expression                     # infix
    | expression operator=('+' | '-') expression                           # infix
    | expression operator='||' expression                                  # infix
    | expression operator=('=' | '!=' | '<' | '<=' | '>' | '>=') expression # infix
    | expression 'is' not='not'? 'null'                                    # nullTest
    | operator='!' expression                                              # prefix
    ;

reference : name | QUALIFIED ;
name : variable | 'true' | 'false' | 'null' ;
variable
    : NAME | 'source' | 'relation' | 'from' | 'table' | 'with' | 'by' | 'at' | 'assert' | 'empty'
    | 'exists' | 'in' | 'is' | 'not' | 'distrust' | 'via' | 'if' | 'accept' | 'reject' | 'key'
    | 'precision' | 'varying' | 'without' | 'time' | 'zone'
    | 'prefer' | 'for' | 'share' | 'rows' | 'peer' | 'because'
    ;

SOURCE : 'source' ;
RELATION : 'relation' ;
TRUE : 'true' ;
FALSE : 'false' ;
NULL : 'null' ;
STOP : '.' ;
OPEN : '(' ;
WILDCARD : '_' ;

NAME : [\p{L}_] [\p{L}\p{M}\p{Nd}_]* ;
QUALIFIED : NAME '.' NAME ;
INTEGER : [0-9]+ ;
FRACTION : INTEGER ('.' INTEGER)? ([eE] [+-]? INTEGER)? ;
TEXT : UNCLOSED_TEXT '"' ;

SPACE : [\p{White_Space}\uFEFF]+ -> skip ;
LINE_COMMENT : '//' ~'\n'* -> skip ;
COMMENT : UNCLOSED_COMMENT '*/' -> skip ;

// Mistakes are tokens too, so that one place words every error.
UNCLOSED_TEXT : '"' ('\\' ~'\n' | ~["\\\n])* ;
UNCLOSED_COMMENT : '/*' (~'*' | '*'+ ~[*/])* '*'* ;
STRAY : . ;

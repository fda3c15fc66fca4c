// PostgreSQL's queries. It also takes forms that Consort refuses, so that they are refused by name.
//
// A few tokens decide every choice, so SLL prediction is exact and parsing is linear. Two choices
// would need more, and ParserTokens makes them with tokens of their own. The text is read by
// syntax/Lexer, since nested comments, dollar quotes and operators are not regular.
grammar PostgresQuery;

tokens {
    NAME, STRING, NUMBER, OPERATOR,
    QUERY_OPEN, // A `(` that holds a query and nothing else.
    POSITION_IN // The IN of `position(a IN b)`.
}

wholeQuery : query EOF ;

// The parts of CREATE FUNCTION that are more than a word.
wholeExpression : expression EOF ;
wholeType : type EOF ;
wholeParameters : '(' (parameter (',' parameter)*)? ')' EOF ;
parameter : 'in'? (type | name 'in'? type) (('default' | '=') expression)? ;

// Queries

query : withClause? intersection (setOperator intersection)* orderBy? limit* locking* ;
setOperator : ('union' | 'except') quantifier? ;
intersection : simpleQuery (intersect simpleQuery)* ;
intersect : 'intersect' quantifier? ;
quantifier : 'all' | 'distinct' ;
simpleQuery : select | 'values' valuesRow (',' valuesRow)* | 'table' table | subquery ;
valuesRow : open expressions ')' ;
subquery : QUERY_OPEN query ')' ;

withClause : 'with' recursive='recursive'? withQuery (',' withQuery)* ;
withQuery : name names? 'as' ('not'? 'materialized')? open query ')' search? cycle? ;
search : 'search' name 'first' 'by' name (',' name)* 'set' name ;
cycle : 'cycle' name (',' name)* 'set' name ('to' value 'default' value)? 'using' name ;

select
    : 'select' (quantifier | 'distinct' 'on' open distinctOn=expressions ')')?
      (selectItem (',' selectItem)*)?
      ('from' joined (',' joined)*)?
      ('where' where=expression)?
      groupBy?
      ('having' having=expression)?
      ('window' namedWindow (',' namedWindow)*)?
    ;
selectItem : '*' | expression ('as' label | name)? ;

groupBy : 'group' 'by' quantifier? grouping (',' grouping)* ;
grouping
    : '(' ')'
    | kind=('rollup' | 'cube') open expressions ')'
    | 'grouping' kind='sets' open grouping (',' grouping)* ')'
    | expression
    ;

orderBy : 'order' 'by' sortEntry (',' sortEntry)* ;
sortEntry
    : expression (direction=('asc' | 'desc') | 'using' using=('<' | '>' | OPERATOR))?
      ('nulls' nulls=('first' | 'last'))?
    ;
limit
    : 'limit' ('all' | value)
    | 'offset' value ('row' | 'rows')?
    | 'fetch' ('first' | 'next') value? ('row' | 'rows') ('only' | 'with' ties='ties')
    ;
locking : 'for' name (name | ',')* ;

// FROM

joined : fromItem join* ;
join
    : (cross='cross' | natural='natural' side?) word='join' fromItem
    | side? word='join' joined joinCondition
    ;
side : 'inner' | ('left' | 'right' | 'full') 'outer'? ;
joinCondition : 'on' expression | 'using' names ('as' label)? ;
fromItem
    : table alias? sample?                                                     # TableItem
    | lateral='lateral'? subquery alias?                                       # QueryItem
    | '(' joined ')' alias?                                                    # JoinItem
    | 'lateral'? functionName open (argument (',' argument)*)? ')' resultNames # FunctionItem
    | 'lateral'? ('rows' 'from' | formWord | xmlOrJsonWord) brackets resultNames # ForeignItem
    ;
table : 'only'? qualifiedName '*'? ;
alias : ('as' label | name) names? ;
resultNames : (ordinality='with' 'ordinality')? ('as' (label brackets? | brackets) | name brackets?)? ;
sample : 'tablesample' qualifiedName brackets ('repeatable' brackets)? ;

// Expressions. The alternatives of `value` go from the tightest to the loosest.

expressions : expression (',' expression)* ;
expression : conjunction (ors+='or' conjunction)* ;
conjunction : value (ands+='and' value)* ;
value
    : primary selector*                                                        # Selected
    | value op='::' type                                                       # Converted
    | op=('+' | '-') value                                                     # Signed
    | value op='collate' qualifiedName                                         # Collate
    | value op='at' 'time' 'zone' value                                        # AtZone
    | value op='at' 'local'                                                    # AtLocal
    | value op='^' value                                                       # Infix
    | value op=('*' | '/' | '%') value                                         # Infix
    | value op=('+' | '-') value                                               # Infix
    | operator value                                                           # OtherPrefix
    | value operator value                                                     # OtherInfix
    | value operator anyOrAll                                                  # OtherOfMany
    | value op='escape' value                                                  # Escape
    | value not='not'? (op=('like' | 'ilike') | op='similar' 'to') value       # Like
    | value not='not'? op=('like' | 'ilike') anyOrAll                          # OfMany
    | value not='not'? op='in' (subquery | '(' expressions ')')                # In
    | value not='not'? op='between' order=('symmetric' | 'asymmetric')?
      value 'and' value                                                        # Between
    | value op=('=' | '<>' | '!=' | '<' | '<=' | '>' | '>=' | 'overlaps') value # Infix
    | value op=('=' | '<>' | '!=' | '<' | '<=' | '>' | '>=') anyOrAll          # OfMany
    | value op='is' not='not'? 'distinct' 'from' value                         # Distinct
    | value (op='is' not='not'? property | op=('isnull' | 'notnull'))          # Is
    | op='not' value                                                           # Not
    ;
operator : symbol=OPERATOR | 'operator' '(' (name '.')? symbol=~(')' | NAME) ')' ;
anyOrAll : ('any' | 'some' | 'all') (subquery | '(' expression ')') ;
property
    : 'null' | 'true' | 'false' | 'unknown' | 'document'
    | ('nfc' | 'nfd' | 'nfkc' | 'nfkd')? 'normalized'
    | 'json' ('value' | 'array' | 'object' | 'scalar')? (('with' | 'without') 'unique' 'keys'?)?
    ;
selector : '.' (label | '*') | '[' lower=expression? (colon=':' upper=expression?)? ']' ;

primary
    : (NUMBER | STRING | 'true' | 'false' | 'null')                            # Constant
    | subquery                                                                 # Scalar
    | '(' expressions ')'                                                      # Bracketed
    | 'case' subject=expression? ('when' whens+=expression 'then' thens+=expression)+
      ('else' otherwise=expression)? 'end'                                     # Case
    | 'cast' open expression 'as' type ')'                                     # Cast
    | 'exists' open query ')'                                                  # Exists
    | 'row' open expressions? ')'                                              # Row
    | 'array' (elements | subquery)                                            # Array
    | 'extract' open (name | STRING) 'from' expression ')'                     # Extract
    | 'position' open expression (POSITION_IN | ',') expression ')'            # Position
    | 'trim' open end=('leading' | 'trailing' | 'both')?
      (expression (from='from' expressions | ',' expressions)? | 'from' expressions) ')' # Trim
    | ('substring' | 'overlay') open expression
      (separators+=(',' | 'from' | 'for' | 'placing' | 'similar') expression)* ')' # Substring
    | (xmlOrJsonWord | 'collation' 'for') brackets                             # Foreign
    | 'interval' STRING intervalFields?                                        # IntervalLiteral
    | typeName STRING                                                          # TypedLiteral
    | functionName open (star='*' | quantifier? argument (',' argument)* orderBy?)? ')'
      ('within' 'group' '(' within=orderBy ')')?
      ('filter' '(' 'where' filter=expression ')')?
      ('over' (name | window))?                                                # Call
    | name                                                                     # Column
    ;
elements : '[' (expressions | elements (',' elements)*)? ']' ;
argument : variadic='variadic'? (name '=>')? expression ;

namedWindow : name 'as' window ;
window : '(' name? ('partition' 'by' expressions)? orderBy? frame? ')' ;
frame
    : ('rows' | 'range' | 'groups') (bound | 'between' bound 'and' bound)
      ('exclude' (excluded='current' 'row' | excluded=('group' | 'ties') | 'no' 'others'))?
    ;
bound : 'current' 'row' | ('unbounded' | value) direction=('preceding' | 'following') ;

// Types

type : (typeName | 'interval' (intervalFields | modifiers)?) dimension* ;
typeName
    : ('double' 'precision' | plainWord ('.' label | 'varying')?) modifiers?
      (zone=('with' | 'without') 'time' 'zone')?
    ;
modifiers : '(' modifier (',' modifier)* ')' ;
modifier : '-'? NUMBER ;
dimension : '[' NUMBER? ']' ;
intervalFields : intervalField ('to' intervalField)? modifiers? ;
intervalField : 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' ;

// Names

open : '(' | QUERY_OPEN ;
brackets : open (brackets | ~('(' | QUERY_OPEN | ')'))* ')' ;
names : '(' name (',' name)* ')' ;
qualifiedName : name ('.' label)* ;
functionName : plainWord | 'left' | 'right' | 'interval' | name '.' label ;
name : plainWord | formWord | xmlOrJsonWord ;
label : name | reservedWord ;

// A name of anything. PostgreSQL reserves a few of these, such as `order`, but need not.
plainWord
    : NAME | 'at' | 'by' | 'collation' | 'current' | 'cycle' | 'day' | 'default' | 'document'
    | 'double' | 'end' | 'escape' | 'exclude' | 'filter' | 'first' | 'following' | 'group'
    | 'grouping' | 'groups' | 'hour' | 'json' | 'keys' | 'last' | 'local' | 'materialized'
    | 'minute' | 'month' | 'next' | 'nfc' | 'nfd' | 'nfkc' | 'nfkd' | 'no' | 'normalized' | 'nulls'
    | 'object' | 'order' | 'ordinality' | 'others' | 'over' | 'partition' | 'preceding'
    | 'precision' | 'range' | 'recursive' | 'repeatable' | 'rows' | 'scalar' | 'search' | 'second'
    | 'set' | 'sets' | 'ties' | 'time' | 'to' | 'unbounded' | 'unique' | 'unknown' | 'value'
    | 'varying' | 'within' | 'without' | 'year' | 'zone'
    ;

// A name of a column or table. Before a bracket, it starts a form of its own.
formWord
    : 'array' | 'cast' | 'cube' | 'exists' | 'extract' | 'interval' | 'operator' | 'overlay'
    | 'position' | 'rollup' | 'row' | 'substring' | 'trim' | 'values'
    ;
xmlOrJsonWord
    : 'json_array' | 'json_arrayagg' | 'json_exists' | 'json_object' | 'json_objectagg'
    | 'json_query' | 'json_serialize' | 'json_table' | 'json_value' | 'xmlelement' | 'xmlexists'
    | 'xmlforest' | 'xmlparse' | 'xmlpi' | 'xmlroot' | 'xmlserialize' | 'xmltable'
    ;

// A name only after AS or a dot.
reservedWord
    : 'all' | 'and' | 'any' | 'as' | 'asc' | 'asymmetric' | 'between' | 'both' | 'case' | 'collate'
    | 'cross' | 'desc' | 'distinct' | 'else' | 'except' | 'false' | 'fetch' | 'for' | 'from'
    | 'full' | 'having' | 'ilike' | 'in' | 'inner' | 'intersect' | 'into' | 'is' | 'isnull' | 'join'
    | 'lateral' | 'leading' | 'left' | 'like' | 'limit' | 'natural' | 'not' | 'notnull' | 'null'
    | 'offset' | 'on' | 'only' | 'or' | 'outer' | 'overlaps' | 'placing' | 'right' | 'select'
    | 'similar' | 'some' | 'symmetric' | 'table' | 'tablesample' | 'then' | 'trailing' | 'true'
    | 'union' | 'using' | 'variadic' | 'when' | 'where' | 'window' | 'with'
    ;

#include "test.h"

#include "value.h"

static void
read_csv(const char *source)
{
    rig_read("csv", source, "(size 3)",
             "(string (at 0)) (long (at 1)) (double (at 2))");
}

TEST(csv_spaces_line_ends_and_nulls)
{
    read_csv("");
    EXPECT(" a b , 1 ,\t2.5 \r\n\r\n,,\nc,2,3,\n", "a b,1,2.5\n,,\nc,2,3.0\n");
    assert_string_equal(rig_send_bytes("a,1,2\n", 7), "a,1,2.0\n");
}

TEST(csv_quotes)
{
    read_csv("");
    EXPECT("\"a,\"\"b\"\"\nc\",\"1\", \"2\" \n\"\",\"\",\nx\"y,1,1",
           "\"a,\"\"b\"\"\nc\",1,2.0\n\"\",,\n\"x\"\"y\",1,1.0\n");
}

TEST(csv_open_quote_costs_one_line)
{
    read_csv("");
    EXPECT_REST("\"a,1,1\nb,2,2\n\"c\",3,3", "b,2,2.0\nc,3,3.0\n",
                "\"a,1,1\n");
}

TEST(csv_separators)
{
    read_csv("(separator \";\")");
    EXPECT("a,b;1;2", "\"a,b\",1,2.0\n");
    read_csv("(separator \"\\09\")");
    EXPECT("a\t\t2", "a,,2.0\n");
    read_csv("(separator \" \")");
    EXPECT("\"a b\" 1 2", "a b,1,2.0\n");
    WRITE_AS("(format csv) (separator \".\") (columns "
             "(key \"\" (field 1 long)) (key \"\" (field 2 double)))");
    EXPECT("a 1 2.5", "1.\"2.5\"\n");
}

TEST(csv_bad_records)
{
    read_csv("");
    EXPECT_DROP("a,1", WEIR_MALFORMED);
    EXPECT_DROP("a,1,2,3", WEIR_MALFORMED);
    EXPECT_DROP("name,count,value", WEIR_MALFORMED);
    EXPECT_DROP("a,1.5,2", WEIR_MALFORMED);
    EXPECT_DROP("\"a\"b,1,2", WEIR_MALFORMED);
}

TEST(csv_unused_fields_are_not_read)
{
    rig_read("csv", "", "(size 3)", "- (int (at 1)) -");
    EXPECT("\"x,\",2147483647,not a number", "2147483647\n");
    EXPECT_DROP("x,2147483648,y", WEIR_MALFORMED);
}

TEST(csv_type_field_tells_schemas_apart)
{
    rig_read("csv", "", "(size 2)", "(long (at 0) (equals 7)) (long (at 1))");
    EXPECT("7,1", "7,1\n");
    EXPECT_DROP("8,x,y", WEIR_UNMATCHED);
    EXPECT_DROP(",1", WEIR_UNMATCHED);
    EXPECT_DROP("7,x", WEIR_MALFORMED);
}

TEST(csv_most_fields)
{
    char fields[WEIR_MAX_FIELDS * 20] = "";
    char line[WEIR_MAX_FIELDS * 4] = "";

    for (int i = 0; i < WEIR_MAX_FIELDS; i++) {
        rig_print(fields + strlen(fields), 20, "(int (at %d))", i);
        rig_print(line + strlen(line), 4, "%d%c", i,
                  i + 1 < WEIR_MAX_FIELDS ? ',' : '\n');
    }
    rig_read("csv", "", "(size 64)", fields);
    EXPECT(line, line);
    EXPECT_REFUSAL("at most 64", "add 2 (decode (input 1) (format csv) "
                   "(size 65) (fields %s -))", fields);
}

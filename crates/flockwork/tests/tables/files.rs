//! CSV files as spreadsheets and trackers save them.

use crate::{assert_close, places, world};
use flockwork::{Placement, Result, World};
use serde_json::json;
use std::f32::consts::FRAC_PI_2;

fn spawn_bytes(bytes: &[u8]) -> Result<World> {
    let mut world =
        world(json!({ "prefabs": { "own": { "vars": { "energy": 7, "time": 0, "X": 0 } } } }));
    world.load_asset("start.csv", bytes)?;
    world.spawn("own", Placement::table("start.csv").speed(2.0))?;
    Ok(world)
}

#[track_caller]
fn spawned(text: &str) -> World {
    spawn_bytes(text.as_bytes()).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_places() {
    let expected = [[1.5, -2.25], [1234.5, 3.125]];
    for text in [
        "x,y\n1.5,-2.25\n1234.5,3.125",
        "\u{feff}X , Y\r\n 1.5 , -2.25 \r\n\r\n1234.5,3.125\r\n,\r\n\u{1a}",
        "x,y\r1.5,−2.25\r+1.2345E3,3125e-3\r",
        "x;y\n1,5;-2,25\n1234,5;3,125\n",
        "x;y\n1,5;-2,25\n1.234,5;3,125\n",
        "x\ty\n1,5\t-2,25\n1\u{a0}234,5\t3,125\n",
        "x,y\n\"1,5\",\"-2,25\"\n\"1234,5\",\"3,125\"\n",
        "\"x\", \"y\"\n1.5,-2.25\n\"1,234.5\",3.125\n",
        "sep=;\nx;y\n1.5;-2.25\n1'234.5;3.125\n",
        "Positions, x, y\nRun 7\n\nname;y;x;\n\"Doe; \"\"J\"\"\nJr\";-2,25;1,5;\nZoë;3,125;1234,5;a note\n",
        ",x (m),y [m],z\n0,1.5,-2.25,1.8\n1,1234.5,3.125,1.7\n",
        "x,y\nm,m\n1.5,-2.25\n# checked\nx,y\n1234.5,3.125\n",
        "id,x,y\n1,1.5,-2.25\n2,1234.5,3.125\nTotal,1236,0.875\nSource: our survey\n",
        "# framerate: 25\n# id frame x/m y/m\n1\t0\t1.5\t-2.25\n2   0  1234.5  3.125\n",
        "LABEL,POSITION_X,POSITION_Y\nLabel,X,Y\n,(micron),(micron)\nID1,1.5,-2.25\nID2,1234.5,3.125\n",
    ] {
        assert_eq!(places(&spawned(text)), expected, "{text:?}");
    }
    let utf16 = "\u{feff}x\ty\r\n1,5\t-2,25\r\n1234,5\t3,125".encode_utf16();
    let bytes: Vec<u8> = utf16.flat_map(u16::to_le_bytes).collect();
    assert_eq!(places(&spawn_bytes(&bytes).unwrap()), expected);
}

#[test]
fn the_other_numbers_say_what_a_mark_before_three_digits_means() {
    for (text, x) in [
        ("x,y\n1.250,2", 1.25),
        ("x;y\n1,250;2", 1.25),
        ("x\ty\n1,250\t0,5", 1.25),
        ("x;y\n1.250;2.000,5", 1250.0),
        ("x,y\n\"1,250\",\"2,000.5\"", 1250.0),
    ] {
        let mut world = spawned(text);
        assert_eq!(places(&world)[0][0], x, "{text:?}");
        assert_eq!(world.messages(), [""; 0]);
    }
}

#[test]
fn what_cannot_be_read_for_certain_is_refused_with_its_row_and_column() {
    for (text, words) in [
        ("Title\n\nx,Y\n1,2\n\n3,abc", "row 6, column \"Y\": \"abc\" is not a number"),
        ("sep=,\nnote,x,y\n\"a\nb\",1,2\nc,,2", "row 3, column \"x\": The cell is empty"),
        ("x,y\n#DIV/0!,2", "row 2, column \"x\""),
        ("x,y\n1,2\nNaN,2", "row 3, column \"x\""),
        ("x,y\n1,2\nNA", "row 3, column \"x\": \"NA\" is not a number"),
        ("x,y\n1,2\n,N/A", "row 3, column \"x\""),
        ("name,x,y\nann,1,2\nbob,,", "row 3, column \"x\": The cell is empty"),
        ("color,x,y\n#ff0000,NA,2\nred,1,2", "row 2, column \"x\""),
        ("x,y\n1 2,2", "row 2, column \"x\""),
        ("x,y\n1,2\n3", "row 3, column \"y\""),
        ("x,y\n1e99,2", "row 2, column \"x\""),
        ("x,y,Energy\n1,2,high", "row 2, column \"Energy\""),
        ("x,y,speed\n1,2,-3", "row 2, column \"speed\": Expected at least 0"),
        ("x,y\n\"1,234\",2", "row 2, column \"x\": \"1,234\" is ambiguous"),
        ("x\ty\n2\t1,234", "row 2, column \"y\": \"1,234\" is ambiguous"),
        ("x;y\n0,5;1.234", "row 2, column \"y\": \"1.234\" is ambiguous"),
        ("x,y\n1,5,2,5", "row 2: It has 4 cells"),
        ("x,y,y\n1,2,3", "row 1: Column 2 (\"y\") and column 3 (\"y\")"),
        ("x (px),x (m),y\n1,2,3", "could both be x"),
        ("x,y,note\n1,2,\"oops\n3,4,fine", "row 2: A quote"),
        ("x,y\n1,2\ny,x\n3,4", "row 3: A second table"),
        ("1,2\n3,4", "needs a row that names the columns \"x\" and \"y\""),
        ("", "It is empty"),
    ] {
        let Err(error) = spawn_bytes(text.as_bytes()) else { panic!("{text:?} was accepted") };
        let reason = error.reason();
        assert!(reason.starts_with("start.csv") && reason.contains(words), "{text:?}: {reason}");
    }
}

#[test]
fn motion_and_vars_are_read_and_an_empty_cell_takes_the_default() {
    let world = spawned(
        "x,y,Heading (deg),speed,ENERGY,time,vars.time,X\n0,0,90,1,TRUE,5,3,8\n1,1,0,,,5,4,9",
    );
    let agents = world.agents(None);
    assert_close(&agents.heading, &[FRAC_PI_2, 0.0]);
    assert_eq!(agents.speed, [1.0, 2.0]);
    assert_eq!(agents.var("energy").unwrap(), [1.0, 7.0]);
    assert_eq!(agents.var("time").unwrap(), [3.0, 4.0]);
    assert_eq!(agents.var("X").unwrap(), [8.0, 9.0]);
}

#[test]
fn whatever_is_left_out_or_assumed_is_logged() {
    for (text, words) in [
        ("x,y,enrgy\n1,2,3", "not used: \"enrgy\""),
        ("x,y,z\n1,2,3", "needs \"dimensions\": 3"),
        ("x,y,heading\n1,2,270", "is read as radians"),
        ("x,y,speed\n1,2,", "has empty cells, the first in row 2"),
        ("x;y\n1.234;2", "is read as a decimal point"),
        ("id,x,y\na,1,2\nMean,1,2", "From row 3 on"),
        ("tick,x,y\n0,1,2\n1,1,2", "Only the first is used"),
        ("x,y", "no rows"),
        ("id,x,y\na,1,2\nGrand total:,1,2\nTotal birds,1,", "From row 3 on"),
        ("id,x,y\na,1,2\nTotal birds,1,2", "Row 3 (\"Total birds\") is read as an agent"),
        ("x,y,step\n1,2,0.7\n3,4,0.6", "not used: \"step\""),
        ("x,y,step\n1,2,0\n3,4,1", "Only the first is used"),
    ] {
        let messages = spawned(text).messages();
        assert!(messages.len() == 1 && messages[0].contains(words), "{text:?}: {messages:?}");
    }
}

#[test]
fn trajectories_give_their_earliest_moment_and_the_rows_of_the_prefab() {
    for text in [
        "tick,time,id,prefab,groups,x,y\n9,.9,1,own,a|b,1,1\n9,.9,2,bug,,7,7\n9,.9,3,own,,2,2\n10,1,1,own,,5,5",
        "particle,frame,x,y\n0,11,5,5\n0,2,1,1\n1,2,2,2\n1,3,6,6",
        "Track ID,t,x,y\n1,10:00:00,1,1\n2,10:00:00,2,2\n1,10:00:01,5,5",
        "id,frame,x,y\n1,4,1,1\n2,9,2,2",
        "id,step,x,y\n1,0,1,1\n1,1,5,5\n2,0,2,2",
        "id,step,t,x,y\n1,3,0,1,1\n1,1,0.5,5,5\n2,2,0,2,2",
        "prefab,x,y\nfish,1,1\nfish,2,2",
    ] {
        assert_eq!(places(&spawned(text)), [[1.0, 1.0], [2.0, 2.0]], "{text:?}");
    }
}

#[test]
fn rows_that_only_look_like_comments_totals_or_later_moments_are_agents() {
    for text in [
        "color,x,y\n#ff0000,1,2\n#00ff00,3,4\n# checked\n#aabbcc,5,6",
        "tag,x,y,note\n# a,1,2\n#,3,4\n#b,5,6",
        "id x y\n#a 1 2\n# 9 9 9\n#b 3 4\n#c 5 6",
        "x,y\n1,2\n# 9,9\n#old,9\n3,4\n5,6",
        "name,x,y\nann,1,2\nSum Ting,3,4\nMean Joe,5,6",
        "x,y,step\n1,2,0.7\n3,4,0.6\n5,6,0.8",
        "x,y,Step (cm)\n1,2,70\n3,4,60\n5,6,80",
    ] {
        assert_eq!(places(&spawned(text)), [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]], "{text:?}");
    }
}

#[test]
fn the_columns_of_exported_trajectories_give_no_warning() {
    let text = "tick,time,id,prefab,groups,x,y,heading,speed,group\n0,0,1,own,a|b,1,2,0,1,a";
    assert_eq!(spawned(text).messages(), [""; 0]);
}

#[test]
fn no_mangling_of_a_file_makes_the_reader_panic() {
    let file = "sep=;\r\n# é\nid;x (m);y;heading\n1;\"1,5\";−2;3\nTotal;1.234;2 000;\n".as_bytes();
    let mut accepted = 0;
    for index in 0..file.len() {
        for stray in [&b""[..], b"\"", b"\n", b";", b"#", b" ", b"\xff", b"\0"] {
            let mangled = [&file[..index], stray, &file[index + 1..]].concat();
            accepted += usize::from(spawn_bytes(&mangled).is_ok());
        }
    }
    assert!((1..8 * file.len()).contains(&accepted), "both answers come up");
}
